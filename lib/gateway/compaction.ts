import type { ServerResponse } from "node:http";
import { askToCompact } from "@/lib/enforcer/approvals";
import type { Hub } from "@/lib/enforcer/hub";
import type { Tracker } from "@/lib/enforcer/tracker";
import type { Recognised } from "./clients";

/**
 * Puts a compaction through the approvals, and gives the refusal for the client, or null if it may go on. Nothing
 * is sent meanwhile: once a 200 has gone, clients take a denial for a fault and retry it.
 */
export async function holdCompaction(
  hub: Hub,
  tracker: Tracker,
  { trigger, compactionRefusal }: Recognised,
  client: ServerResponse,
  holdMs: number,
): Promise<Recognised["compactionRefusal"]> {
  const waiting = new AbortController();
  const stop = (): void => waiting.abort();
  const timer = setTimeout(stop, holdMs);
  client.once("close", stop);

  const request = {
    session: tracker.id,
    channel: tracker.channel,
    trigger: tracker.refused && trigger !== "manual" ? "error" : trigger,
    summaryCall: true,
    unstoppable: compactionRefusal === null,
  } as const;
  const { approved } = await askToCompact(hub, () => request, waiting.signal);
  clearTimeout(timer);

  return approved ? null : compactionRefusal;
}
