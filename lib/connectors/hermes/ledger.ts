import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkedOwnFolder } from "./enforce/journal";
import { ownFolder } from "./home";
import { isBusy, isDamaged, Sqlite } from "./sqlite";

const TABLES = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS names (row TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (name, row));
  CREATE INDEX IF NOT EXISTS names_by_row ON names (row);
  CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS tracks (name TEXT PRIMARY KEY, ended INTEGER NOT NULL, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS open_tracks ON tracks (ended, name);
  CREATE TABLE IF NOT EXISTS held (
    name TEXT, message INTEGER, key TEXT NOT NULL, ids TEXT NOT NULL, PRIMARY KEY (name, message)
  ) WITHOUT ROWID;
`;

/** The system frees this lock however the process ends, so none is ever left stale. */
function lock(home: string): Sqlite {
  let db: Sqlite | undefined;
  try {
    db = new Sqlite(join(checkedOwnFolder(home), "lock"), "rwc", 0);
    db.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return db;
  } catch (error) {
    db?.close();
    if (isBusy(error)) throw new Error(`Another connector is already following ${home}.`);
    throw new Error(`Cannot keep notes in ${ownFolder(home)}. ${(error as Error).message}`);
  }
}

function open(path: string): Sqlite {
  const db = new Sqlite(path, "rwc");
  try {
    db.exec(TABLES);
    return db;
  } catch (error) {
    db.close();
    if (!isDamaged(error)) throw error;
    // Sending everything again adds nothing.
    for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
    return open(path);
  }
}

/** What the connector has told the server: ids, positions and digests, and none of the agent's text. */
export class Ledger {
  readonly db: Sqlite;
  private readonly lock: Sqlite;

  constructor(home: string) {
    this.lock = lock(home);
    this.db = open(join(ownFolder(home), "ledger.db"));
  }

  /** The latest that the row was given. */
  nameOf(row: string): string | undefined {
    return this.db.get<{ name: string }>("SELECT name FROM names WHERE row = ? ORDER BY rowid DESC", row)
      ?.name;
  }

  rowsNamed(name: string): string[] {
    const sql = "SELECT CAST(row AS BLOB) AS row FROM names WHERE name = ?";
    return this.db.all<{ row: string }>(sql, name).map(({ row }) => row);
  }

  name(row: string, name: string): void {
    this.db.run("INSERT OR REPLACE INTO names VALUES (?, ?)", row, name);
  }

  noted<Note>(key: string): Note | undefined {
    const note = this.db.get<{ value: string }>("SELECT value FROM notes WHERE key = ?", key);
    return note && JSON.parse(note.value);
  }

  note(key: string, value: unknown): void {
    this.db.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", key, JSON.stringify(value));
  }

  /** Forgets all but the names. */
  startOver(): void {
    this.db.exec("DELETE FROM notes; DELETE FROM tracks; DELETE FROM held");
  }

  close(): void {
    this.db.close();
    this.lock.close();
  }
}
