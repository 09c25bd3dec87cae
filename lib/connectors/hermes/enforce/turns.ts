import type { RebuildOrder } from "@/lib/contract/directives";
import { MINUTE, SECOND } from "@/lib/runtime/time";
import { liveIn } from "./stored-messages";
import { ANY_OF, type Writer } from "./writer";

/** Longer than Hermes's retries of a refused call, and than most tools run. */
const QUIET_FOR = { now: 30 * SECOND, next_user_turn: 15 * MINUTE };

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

/** Whether the last message still awaits an answer, and is recent enough to get one. */
function looksBusy(store: Writer, ids: string, since: number): boolean {
  const [last] = store.all<{ answered: number; timestamp: number }>(
    `SELECT role = 'assistant' AND COALESCE(tool_calls, '') IN ('', '[]', 'null') AS answered,
       CAST(timestamp AS REAL) AS timestamp
     FROM messages WHERE session_id IN ${ANY_OF} AND role IN ('user', 'assistant', 'tool') AND ${liveIn(store)}
     ORDER BY id DESC LIMIT 1`,
    ids,
  );
  return last !== undefined && !last.answered && last.timestamp * SECOND > since;
}

/** Whether changing these rows now could cut a turn short. Builds without leases are judged by their last message. */
export function isMidTurn(store: Writer, rows: string[], when: RebuildOrder["when"], now: number): boolean {
  const ids = JSON.stringify(rows);
  if (isLocked(store, ids, now)) return true;
  if (when === "now" && store.schema.has("session_turn_leases")) return false;
  return looksBusy(store, ids, now - QUIET_FOR[when]);
}
