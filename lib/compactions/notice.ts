import { raiseUnenforced } from "@/lib/directives/unenforced";
import type { Advance } from "@/lib/history/append";
import { takeSnapshot } from "@/lib/history/snapshots";
import { wakeEarlyRestore } from "@/lib/restores/early";
import type { Tx } from "@/lib/runtime/runtime";
import { expirePending, reviseCompaction } from "./settle";
import { coverWithSnapshot, standingRequest } from "./standing";

/** Matches the compactions that an agent reports against what it was allowed, and keeps a snapshot of each. */
export async function noticeCompactions(
  tx: Tx,
  { session, steps }: Advance,
  passive: boolean,
): Promise<void> {
  for (const { event, before } of steps) {
    if (event.type !== "compaction") continue;
    const standing = passive ? undefined : await standingRequest(tx, session.id);
    // The approval has to last until the gateway sees the compacted history, and it has a snapshot already.
    if (standing?.state === "approved" && event.detail?.via && session.sources.direct) continue;
    if (standing?.state === "approved") await coverWithSnapshot(tx, session, standing, before);
    else await takeSnapshot(tx, session, "compaction", before);
    await wakeEarlyRestore(tx, session);
    if (!standing) continue;

    await reviseCompaction(tx, standing, { carriedOutAt: tx.now });
    if (standing.state === "approved") continue;
    await expirePending(tx, session.id, "The agent compacted without waiting for the answer.");
    const defied =
      standing.state === "pending" ? "without waiting for a decision" : "although that was denied";
    await raiseUnenforced(
      tx,
      session.id,
      `The agent compacted ${defied}. A snapshot holds the history from before.`,
    );
  }
}
