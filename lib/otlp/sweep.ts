import { and, inArray, isNull, lte } from "drizzle-orm";
import { traces } from "@/db/schema";
import { type Runtime, type Tx, transact } from "@/lib/runtime/runtime";
import { HOUR, MINUTE } from "@/lib/runtime/time";
import { advanceTraces } from "./join";

const LONGEST_WAIT_MS = 15 * MINUTE;
const REMEMBERED_MS = 2 * HOUR;
const TRACES_PER_COMMIT = 10;

async function settleOverdue(tx: Tx): Promise<boolean> {
  const cutOff = tx.now - LONGEST_WAIT_MS;
  const overdue = await tx.db
    .select()
    .from(traces)
    .where(lte(traces.waitingSince, cutOff))
    .orderBy(traces.waitingSince)
    .limit(TRACES_PER_COMMIT)
    .for("update", { skipLocked: true });
  if (overdue.length > 0) await advanceTraces(tx, overdue, (_, { receivedAt }) => receivedAt <= cutOff);
  return overdue.length === TRACES_PER_COMMIT;
}

/** Gives a session to the spans that have waited long enough for one, and forgets quiet traces. */
export async function sweepTraces(runtime: Runtime): Promise<void> {
  let more = true;
  while (more && !runtime.stopping.aborted) more = await transact(runtime, settleOverdue);
  const quiet = runtime.db
    .select({ key: traces.key })
    .from(traces)
    .where(and(isNull(traces.waitingSince), lte(traces.seenAt, runtime.now() - REMEMBERED_MS)))
    .for("update", { skipLocked: true });
  await runtime.db.delete(traces).where(inArray(traces.key, quiet));
}
