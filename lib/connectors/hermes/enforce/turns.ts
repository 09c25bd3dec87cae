import type { RebuildOrder } from "@/lib/contract/directives";
import { MINUTE, SECOND } from "@/lib/runtime/time";
import { liveIn } from "./stored-messages";
import { ANY_OF, type Writer } from "./writer";

/** Longer than Hermes's retries of a refused call. */
const RETRIES_MS = 30 * SECOND;
/** Longer than most tools run. */
const TASK_MS = 15 * MINUTE;

/** A lease is held under the first row of a conversation, and a compression lock under the one being compressed. */
function isLocked(store: Writer, ids: string, now: number): boolean {
  const locks = { session_turn_leases: "conversation_id", compression_locks: "session_id" };
  return Object.entries(locks).some(
    ([table, key]) =>
      store.schema.has(table) &&
      store.list(`SELECT 1 FROM ${table} WHERE ${key} IN ${ANY_OF} AND expires_at > ?`, ids, now / SECOND)
        .length > 0,
  );
}

/** Whether the last message still awaits an answer or a tool's result, and is recent enough to get one. */
function looksBusy(store: Writer, ids: string, when: RebuildOrder["when"], now: number): boolean {
  const [last] = store.all<{ replied: number; calls: number; timestamp: number }>(
    `SELECT role = 'assistant' AS replied, COALESCE(tool_calls, '') NOT IN ('', '[]', 'null') AS calls,
       CAST(timestamp AS REAL) AS timestamp
     FROM messages WHERE session_id IN ${ANY_OF} AND role IN ('user', 'assistant', 'tool') AND ${liveIn(store)}
     ORDER BY id DESC LIMIT 1`,
    ids,
  );
  if (!last || (last.replied && !last.calls)) return false;
  return now - last.timestamp * SECOND < (last.calls || when === "next_user_turn" ? TASK_MS : RETRIES_MS);
}

/** Whether changing these rows now could cut a turn short. Builds without leases are judged by their last message. */
export function isMidTurn(store: Writer, rows: string[], when: RebuildOrder["when"], now: number): boolean {
  const ids = JSON.stringify(rows);
  if (isLocked(store, ids, now)) return true;
  if (when === "now" && store.schema.has("session_turn_leases")) return false;
  return looksBusy(store, ids, when, now);
}
