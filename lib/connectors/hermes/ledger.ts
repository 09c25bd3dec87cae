import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ownFolder } from "./home";
import { Sqlite } from "./sqlite";

const TABLES = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS names (row TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (name, row));
  CREATE INDEX IF NOT EXISTS names_by_row ON names (row);
  CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS tracks (name TEXT PRIMARY KEY, ended INTEGER NOT NULL, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS open_tracks ON tracks (ended, name);
  CREATE TABLE IF NOT EXISTS held (name TEXT, message INTEGER, ids TEXT NOT NULL, PRIMARY KEY (name, message)) WITHOUT ROWID;
`;

/** What the connector has told the server: ids, positions and digests, and none of the agent's text. */
export class Ledger {
  readonly db: Sqlite;

  constructor(home: string) {
    mkdirSync(ownFolder(home), { recursive: true, mode: 0o700 });
    this.db = new Sqlite(join(ownFolder(home), "ledger.db"), "rwc");
    this.db.exec(TABLES);
  }

  /** The latest that the row was given. */
  nameOf(row: string): string | undefined {
    return this.db.get<{ name: string }>("SELECT name FROM names WHERE row = ? ORDER BY rowid DESC", row)
      ?.name;
  }

  rowsNamed(name: string): string[] {
    return this.db.all<{ row: string }>("SELECT row FROM names WHERE name = ?", name).map(({ row }) => row);
  }

  name(row: string, name: string): void {
    this.db.run("INSERT OR REPLACE INTO names VALUES (?, ?)", row, name);
  }
}
