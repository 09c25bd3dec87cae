import { statSync } from "node:fs";
import { storePath } from "./home";
import { Schema } from "./schema";
import { isBusy, isDamaged, Sqlite, type Value } from "./sqlite";

/** A row of `sessions`. Times are epoch seconds. */
export interface SessionRow {
  id: string;
  source: string | null;
  key: string | null;
  userId: string | null;
  chatId: string | null;
  chatType: string | null;
  displayName: string | null;
  title: string | null;
  config: string | null;
  parentId: string | null;
  startedAt: number;
  endedAt: number | null;
  endReason: string | null;
}

/** What a rebuild notes in `state_meta` of the row that it starts. */
export interface Succession {
  session: string;
  /** The messages up to this one are the summary and the kept turns, which the server already holds. */
  carriedThrough: number;
  /** Epoch milliseconds. */
  at: number;
  directiveId: string;
  /** What the server calls the carried messages. */
  carriedIds: string[];
}

/** Followed by the successor's id, it is the key of a `Succession`. */
export const MARK = "sessionward:rebuild:";

const NEEDED = {
  sessions: ["id", "started_at"],
  messages: ["id", "session_id", "role", "content", "timestamp"],
};

const SESSION_TEXTS = {
  id: "id",
  source: "source",
  key: "session_key",
  userId: "user_id",
  chatId: "chat_id",
  chatType: "chat_type",
  displayName: "display_name",
  title: "title",
  config: "model_config",
  parentId: "parent_session_id",
  endReason: "end_reason",
};

function identityOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

function inspect(path: string): { db: Sqlite; schema: Schema } {
  let db: Sqlite | undefined;
  try {
    db = new Sqlite(path, "ro");
    return { db, schema: new Schema(db) };
  } catch (error) {
    db?.close();
    if (isBusy(error)) throw error;
    const { message } = error as Error;
    if (isDamaged(error)) throw new Error(`${path} is not a SQLite database, or is damaged: ${message}.`);
    throw new Error(`Cannot read ${path}. It must be a file that this user may open: ${message}`);
  }
}

/** A home's state.db, read only. */
export class Store {
  readonly db: Sqlite;
  readonly schema: Schema;
  private readonly path: string;
  private readonly identity: string;
  private readonly layout: number;
  private readonly sessionColumns: string;

  constructor(home: string) {
    this.path = storePath(home);
    this.identity = identityOf(this.path);
    const { db, schema } = inspect(this.path);
    this.db = db;
    this.schema = schema;
    this.layout = this.counter("schema_version");
    for (const [table, columns] of Object.entries(NEEDED)) {
      const missing = columns.find((column) => !schema.has(table, column));
      if (!missing) continue;
      db.close();
      const lack = schema.has(table) ? `column ${table}.${missing}` : `table ${table}`;
      throw new Error(`${this.path} is not a Hermes store that this version can read: it has no ${lack}.`);
    }
    this.sessionColumns = [
      ...Object.entries(SESSION_TEXTS).map(([as, column]) => `${schema.text("sessions", column)} AS "${as}"`),
      `${schema.number("sessions", "started_at", 0)} AS startedAt`,
      `${schema.number("sessions", "ended_at")} AS endedAt`,
    ].join(", ");
  }

  /** `data_version` changes when anyone else commits, and `schema_version` when they alter a table. */
  counter(name: "data_version" | "schema_version"): number {
    return this.db.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;
  }

  /** Another file has taken its place, or Hermes has migrated it. */
  isStale(): boolean {
    return identityOf(this.path) !== this.identity || this.counter("schema_version") !== this.layout;
  }

  sessions(where: string, ...values: Value[]): SessionRow[] {
    return this.db.all(`SELECT ${this.sessionColumns} FROM sessions WHERE ${where}`, ...values);
  }

  session(id: string | null): SessionRow | undefined {
    return id === null ? undefined : this.sessions("sessions.id = ?", id)[0];
  }

  childrenOf(id: string): SessionRow[] {
    return this.schema.has("sessions", "parent_session_id") ? this.sessions("parent_session_id = ?", id) : [];
  }

  successionOf(id: string): Succession | undefined {
    return this.marks("key = ?", MARK + id)[0];
  }

  /** Oldest first. */
  successions(): (Succession & { successor: string })[] {
    return this.marks("key GLOB ?", `${MARK}*`).sort((a, b) => a.at - b.at);
  }

  private marks(where: string, value: string): (Succession & { successor: string })[] {
    if (!this.schema.has("state_meta", "key", "value")) return [];
    const sql = `SELECT CAST(key AS BLOB) AS key, CAST(value AS BLOB) AS mark FROM state_meta WHERE ${where}`;
    return this.db
      .all<{ key: string; mark: string }>(sql, value)
      .map(({ key, mark }) => ({ ...JSON.parse(mark), successor: key.slice(MARK.length) }));
  }
}
