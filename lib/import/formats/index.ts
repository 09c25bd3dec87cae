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
