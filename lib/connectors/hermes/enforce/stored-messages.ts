import type { Value } from "../sqlite";
import { ANY_OF, type Writer } from "./writer";

/** What opens content that is a list of parts and not a text. */
export const STRUCTURED = "\0json:";

const TEXTS = [
  "role",
  "content",
  "api_content",
  "tool_calls",
  "tool_call_id",
  "tool_name",
  "finish_reason",
  "reasoning",
  "reasoning_content",
] as const;

export type MessageTexts = Record<(typeof TEXTS)[number], string | null>;

export interface StoredMessage extends MessageTexts {
  id: number;
}

/** SQL for a message that is in the history, and neither compacted nor undone. */
export function liveIn({ schema }: Writer): string {
  return schema.has("messages", "active") ? "active = 1" : "1";
}

export function messagesWhere(store: Writer, where: string, ...values: Value[]): StoredMessage[] {
  const texts = store.texts("messages", [...TEXTS]);
  return store.all(`SELECT id, ${texts} FROM messages WHERE ${where} ORDER BY id`, ...values);
}

export function historyOf(store: Writer, rows: string[]): StoredMessage[] {
  return messagesWhere(store, `session_id IN ${ANY_OF} AND ${liveIn(store)}`, JSON.stringify(rows));
}

export function lastMessageOf(store: Writer, rows: string[]): number {
  const sql = `SELECT max(id) FROM messages WHERE session_id IN ${ANY_OF}`;
  return store.list<number | null>(sql, JSON.stringify(rows))[0] ?? 0;
}
