import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { STRUCTURED } from "../follow/rows";
import type { Copies } from "./copies";
import { detachUnwritableIndex } from "./full-text";
import type { HomeFile } from "./paths";
import { spillsIn } from "./session-files";
import { ANY_OF, type Writer } from "./writer";

const PAGE = 200;
const CONTENTS = ["content", "api_content"] as const;

/** How far the other sessions have been read, so that a repeat reads only what is new or was once affected. */
export interface Sweep {
  through: number;
  cleaned: number[];
  /** Sessions in whose own words the text stands, which are not ours to change. */
  quoting: string[];
}

export const UNSWEPT: Sweep = { through: 0, cleaned: [], quoting: [] };

interface Row extends Record<(typeof CONTENTS)[number], string | null> {
  id: number;
  session_id: string;
  role: string;
  tool_name: string | null;
  tool_call_id: string | null;
  whole: string;
}

type Edit = (content: string) => string;

/** Older builds do not say which tool a result is from. */
function editFor({ tool_name }: Row, copies: Copies): Edit {
  return (content) => {
    if (content.startsWith(STRUCTURED)) {
      const parts = copies.outOfResult(content.slice(STRUCTURED.length));
      return /^[[{]\s*["{\]}]/.test(parts) ? STRUCTURED + parts : parts;
    }
    const isSearch = tool_name ? tool_name === "session_search" : content.includes('"session_id"');
    return isSearch ? copies.outOfSearch(content) : copies.outOfResult(content);
  };
}

function cleanSpill(file: HomeFile | undefined, edit: Edit): boolean {
  if (!file || file.isLink) return false;
  const content = readFileSync(file.path, "utf8");
  const cleaned = edit(content);
  if (cleaned === content) return false;
  // A new file, because the old one may have a second name outside the home.
  rmSync(file.path);
  writeFileSync(file.path, cleaned, { flag: "wx", mode: 0o600 });
  return true;
}

/** Edits it afresh under the lock, in case Hermes has changed the row since it was read. */
function cleanCell(store: Writer, id: number, column: string, edit: Edit): void {
  store.transact(() => {
    const [content] = store.list<string>(`SELECT CAST(${column} AS BLOB) FROM messages WHERE id = ?`, id);
    if (!content) return;
    detachUnwritableIndex(store);
    store.run(`UPDATE messages SET ${column} = ? WHERE id = ?`, edit(content), id);
  });
}

/** Cleans the tool results of every session. `beforeChange` is called before each write to the database. */
export async function sweepOtherSessions(
  store: Writer,
  copies: Copies,
  earlier: Sweep,
  beforeChange: () => void,
): Promise<Sweep> {
  const texts = store.texts("messages", ["session_id", "role", "tool_name", "tool_call_id", ...CONTENTS]);
  const select = `SELECT id, ${texts}, ${store.wholeRow("messages")} AS whole FROM messages`;
  const spillOf = spillsIn(store.home);
  const [cleaned, quoting] = [new Set(earlier.cleaned), new Set(earlier.quoting)];
  let { through } = earlier;

  function visit(row: Row): void {
    if (row.role === "tool") {
      const edit = editFor(row, copies);
      if (cleanSpill(spillOf(row.tool_call_id), edit)) cleaned.add(row.id);
      for (const column of CONTENTS) {
        const content = row[column];
        if (content === null || edit(content) === content) continue;
        beforeChange();
        cleanCell(store, row.id, column, edit);
        cleaned.add(row.id);
      }
    }
    if (!cleaned.has(row.id) && copies.areIn(row.whole)) quoting.add(row.session_id);
  }

  store.all<Row>(`${select} WHERE id IN ${ANY_OF}`, JSON.stringify(earlier.cleaned)).forEach(visit);
  for (let more = true; more; await breathe()) {
    const page = store.all<Row>(`${select} WHERE id > ? ORDER BY id LIMIT ${PAGE}`, through);
    page.forEach(visit);
    through = page.at(-1)?.id ?? through;
    more = page.length === PAGE;
  }
  return { through, cleaned: [...cleaned], quoting: [...quoting] };
}
