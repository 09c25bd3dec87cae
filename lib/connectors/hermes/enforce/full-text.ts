import { inside } from "./paths";
import type { Writer } from "./writer";

const CJK = "messages_fts_cjk";
export const FULL_TEXT_TABLES = ["messages_fts", "messages_fts_trigram", CJK];

/** Pages merged in one transaction, so that Hermes's writers get their turns. */
const MERGE_STEP = 2000;

const definitionOf = (store: Writer, name: string): string | undefined =>
  store.list<string>("SELECT sql FROM sqlite_master WHERE name = ?", name)[0];

function opens(store: Writer, table: string): boolean {
  try {
    store.all(`SELECT rowid FROM ${table} LIMIT 0`);
    return true;
  } catch (error) {
    if (/no such tokenizer/.test(String(error))) return false;
    throw error;
  }
}

/** Whether there is a CJK index that cannot be written to, even with Hermes's own tokenizer from the home. */
export function lacksTokenizer(store: Writer): boolean {
  if (!definitionOf(store, CJK) || opens(store, CJK)) return false;
  const library = inside(store.home, "lib", "libfts5_cjk.so");
  try {
    if (library) store.loadExtension(library);
  } catch {
    return true;
  }
  return !opens(store, CJK);
}

/**
 * In a transaction, before any write to `messages`. Without the tokenizer its triggers fail every write, so this does
 * what Hermes does then: it marks the index as stale, and drops them.
 */
export function detachUnwritableIndex(store: Writer): void {
  if (!lacksTokenizer(store)) return;
  store.run("INSERT OR REPLACE INTO state_meta (key, value) VALUES ('fts_cjk_stale', '1')");
  for (const event of ["insert", "delete", "update"]) store.exec(`DROP TRIGGER IF EXISTS ${CJK}_${event}`);
}

/** Leaves its tables as FTS5 makes them: row 1 has no totals, and row 10, after a 4-byte cookie, no segments. */
function emptyCjkIndex(store: Writer): void {
  store.transact(() =>
    store.exec(`DELETE FROM ${CJK}_idx; DELETE FROM ${CJK}_docsize; DELETE FROM ${CJK}_data;
      INSERT INTO ${CJK}_data (id, block) VALUES (1, x''), (10, zeroblob(7))`),
  );
}

/** Hermes fills a new index a chunk at a time, and would enter twice whatever was put there meanwhile. */
function isBeingFilled(store: Writer): boolean {
  const markers = "SELECT 1 FROM state_meta WHERE key GLOB 'fts_*rebuild_high_water'";
  return store.schema.has("state_meta") && store.list(markers).length > 0;
}

function rebuildIndex(store: Writer, table: string): void {
  store.run(`INSERT INTO ${table} (${table}) VALUES ('rebuild')`);
}

/** An index that Hermes has detached, or that has drifted, has entries that no trigger removed. */
function dropStrayEntries(store: Writer, table: string): void {
  const detached = !definitionOf(store, `${table}_delete`) || !definitionOf(store, `${table}_update`);
  const stray = "NOT IN (SELECT id FROM messages)";
  if (store.schema.has(`${table}_content`)) {
    // The older form, with its own copy of the text. Hermes fills a detached one again when it next starts.
    store.run(`DELETE FROM ${table} WHERE ${detached ? "1" : `rowid ${stray}`}`);
  } else if (detached) {
    store.run(`INSERT INTO ${table} (${table}) VALUES ('delete-all')`);
  } else if (
    !isBeingFilled(store) &&
    store.list(`SELECT 1 FROM ${table}_docsize WHERE id ${stray} LIMIT 1`).length > 0
  ) {
    rebuildIndex(store, table);
  }
}

/** FTS5's `optimize`, in steps. Until its segments are merged, an index keeps the words of deleted rows. */
function merge(store: Writer, table: string): void {
  const changes = (): number => store.list<number>("SELECT total_changes()")[0] ?? 0;
  for (let pages = -MERGE_STEP, worked = true; worked; pages = MERGE_STEP) {
    const before = changes();
    store.exec(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${pages})`);
    worked = changes() - before >= 2;
  }
}

/**
 * A deletion is recorded with its words, which only a merge into the index's last level drops. A merge stops short of
 * that level when what was deleted was much of the index. Row 10 lists the levels, and an empty one is two zeros.
 */
function mayHoldDeletions(store: Writer, table: string): boolean {
  const lastLevelIsEmpty = `SELECT 1 FROM ${table}_data WHERE id = 10 AND substr(block, -2) = x'0000'`;
  return store.list(`${lastLevelIsEmpty} AND EXISTS (SELECT 1 FROM ${table}_data WHERE id > 10)`).length > 0;
}

/** Takes the words of deleted rows out of every index. */
export function scrubIndexes(store: Writer): void {
  for (const table of FULL_TEXT_TABLES.filter((name) => definitionOf(store, name))) {
    if (table === CJK && lacksTokenizer(store)) emptyCjkIndex(store);
    else {
      dropStrayEntries(store, table);
      merge(store, table);
      if (mayHoldDeletions(store, table) && !isBeingFilled(store)) rebuildIndex(store, table);
    }
  }
}
