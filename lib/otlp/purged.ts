import { type SQL, sql } from "drizzle-orm";
import { events, sessions, waitingTexts } from "@/db/schema";

/**
 * The waiting text that may be of the session that the enclosing statement reads from `sessions`. Its trace has
 * named no session, so it is known by having resent one of this session's messages.
 */
export const WAITING_COPIES: SQL = sql`${waitingTexts.agent} = ${sessions.agent}
  and ${waitingTexts.heldAt} <= ${sessions.statusAt}
  and ${waitingTexts.traceKey} in (
    select resent.trace_key from ${waitingTexts} as resent join ${events} as own on own.hash = resent.ref
    where resent.agent = ${sessions.agent} and own.session_id = ${sessions.id} and own.role <> 'system'
  )`;
