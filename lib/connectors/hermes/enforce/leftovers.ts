import { statSync } from "node:fs";
import type { Copies } from "./copies";
import { filesIn, filesUnder, type HomeFile, leadsOut, textOf } from "./paths";
import { quoted, type Writer } from "./writer";

const MOST_BYTES_READ = 64 * 2 ** 20;
const PAGE = 500;

/** Where a line may be quoted. Elsewhere it takes an excerpt, because any two transcripts share phrases. */
const NOTES = /^(?:memories\/|logs\/|(?:MEMORY|USER)\.md$)/;
const FOLDERS =
  "memories logs sessions cache/spillover cache/pruned cron/output skills state-snapshots".split(" ");
/** Not state.db itself: closing a second descriptor for it would drop this process's locks on it. */
const BESIDE_THE_STORE =
  /^(?:(?:MEMORY|USER)\.md|response_store\.db.*|state\.db(?!-wal$|-shm$|-journal$).+)$/;

function holds(file: HomeFile, copies: Copies): boolean {
  try {
    if (statSync(file.path).size > MOST_BYTES_READ) return true;
    const text = textOf(file);
    return NOTES.test(file.relative) ? copies.areQuotedIn(text) : copies.areIn(text);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOENT";
  }
}

/**
 * The files that hold the text or cannot be checked, memories first. Given what was `listed` before, it reads only
 * those, and the memories, which enter every new session.
 */
export function filesHolding(home: string, copies: Copies, listed?: string[]): string[] {
  const isMemory = ({ relative }: HomeFile): boolean => /^(?:memories\/|[A-Z]+\.md$)/.test(relative);
  const files = [
    ...filesIn(home, "").filter(({ name }) => BESIDE_THE_STORE.test(name)),
    ...FOLDERS.flatMap((folder) => filesUnder(home, folder)),
  ]
    .filter((file) => !listed || isMemory(file) || listed.includes(file.relative))
    .filter((file) => (file.isLink ? isMemory(file) && leadsOut(home, file.relative) : holds(file, copies)))
    .sort((a, b) => Number(isMemory(b)) - Number(isMemory(a)))
    .map(({ relative }) => relative);
  return [...files, ...FOLDERS.filter((folder) => leadsOut(home, folder)).map((folder) => `${folder}/`)];
}

function tableHolds(store: Writer, table: string, copies: Copies): boolean {
  const select = `SELECT ${store.wholeRow(table)} FROM ${quoted(table)} LIMIT ${PAGE} OFFSET ?`;
  for (let offset = 0; ; offset += PAGE) {
    const page = store.list<string>(select, offset);
    if (page.some((text) => copies.areIn(text))) return true;
    if (page.length < PAGE) return false;
  }
}

/** The tables, apart from the messages and their indexes, that hold the text for a session or a task that goes on. */
export function tablesHolding(store: Writer, copies: Copies): string[] {
  return store
    .list<string>(
      `SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0
       AND name != 'messages' AND name NOT GLOB 'messages_fts*' AND name NOT GLOB 'sqlite_*'`,
    )
    .filter((table) => tableHolds(store, table, copies));
}
