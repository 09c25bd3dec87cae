import { digest } from "@/lib/protocols/hash";
import { type Json, objectOf } from "@/lib/protocols/json";
import { CLAUDE_CODE } from "./claude";
import { CODEX } from "./codex";
import { DSH } from "./dsh";
import type { SessionFormat } from "./format";
import { PI } from "./pi";

export type { ReaderOptions, SessionFormat, SessionReader } from "./format";

export const FORMATS: SessionFormat[] = [DSH, PI, CODEX, CLAUDE_CODE];

/** Undefined if this line does not tell. A later one may: a Claude Code log can open with bookkeeping. */
export function formatOf(record: unknown): SessionFormat | undefined {
  return FORMATS.find((format) => format.recognises(record));
}

/** From a later line of a log whose header is unreadable. A renamed log is named after that line, so as to join no other. */
export function guessHeader(
  record: unknown,
  path: string,
): { format: SessionFormat; session: string; header: Json } | undefined {
  const format = FORMATS.find(({ lostHeader }) => lostHeader?.isShownBy(objectOf(record)));
  if (!format?.lostHeader) return undefined;
  const session = format.lostHeader.idInPath.exec(path)?.[1] ?? `unnamed-${digest(JSON.stringify(record))}`;
  return { format, session, header: format.lostHeader.standIn(session) };
}
