import { MARK, type SessionRow, type Succession } from "../store";
import type { Writer } from "./writer";

/** Written with the successor, in one transaction, so it is how a rebuild is known to be done. */
export interface Mark extends Succession {
  /** The server's id for the session that was rebuilt. */
  sessionId: string;
}

export function writeMark(store: Writer, successor: string, mark: Mark): void {
  store.insert("state_meta", { key: MARK + successor, value: JSON.stringify(mark) });
}

function markOn(store: Writer, row: string): Mark | undefined {
  if (!store.schema.has("state_meta")) return undefined;
  const [value] = store.list<string>("SELECT value FROM state_meta WHERE key = ?", MARK + row);
  return value === undefined ? undefined : JSON.parse(value);
}

/** The rows of one history: from a conversation's start, or from a rebuild, up to the next rebuild. */
export interface Generation {
  rows: SessionRow[];
  openedBy?: Mark;
}

export const idsOf = (rows: SessionRow[]): string[] => rows.map(({ id }) => id);

/** Oldest first. */
export function generationsOf(store: Writer, rows: SessionRow[]): Generation[] {
  const generations: Generation[] = [];
  for (const row of rows) {
    const [openedBy, last] = [markOn(store, row.id), generations.at(-1)];
    if (last && !openedBy) last.rows.push(row);
    else generations.push({ rows: [row], openedBy });
  }
  return generations;
}
