import { scrubIndexes } from "./full-text";
import { checkedOwnFolder } from "./journal";
import type { Writer } from "./writer";

/** A rewrite keeps Hermes's writers waiting, and they give up after 20 s. */
const MOST_BYTES_REWRITTEN = 512 * 2 ** 20;

export function isTooLargeToRewrite(store: Writer): boolean {
  const [bytes = 0] = store.list<number>(
    "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
  );
  return bytes > MOST_BYTES_REWRITTEN;
}

/** What Hermes deleted or moved earlier is still in free pages and in the gaps of used ones. Only a rewrite clears it. */
export function scrubFile(store: Writer): void {
  scrubIndexes(store);
  if (isTooLargeToRewrite(store)) return;
  const scratch = checkedOwnFolder(store.home).replaceAll("'", "''");
  store.exec(`PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '${scratch}'`);
  try {
    store.exec("VACUUM");
  } finally {
    store.exec("PRAGMA temp_store_directory = ''");
  }
}

/** Gives false while a reader still needs the old pages. Writers are kept out while it waits, so it does not wait long. */
export function truncateLog(store: Writer): boolean {
  store.exec("PRAGMA wal_checkpoint(PASSIVE)");
  return store.briefly(() => store.list<number>("PRAGMA wal_checkpoint(TRUNCATE)")[0] === 0);
}
