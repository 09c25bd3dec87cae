import { pathToFileURL } from "node:url";
import Database from "libsql";
import { objectOf, stringOf } from "@/lib/protocols/json";

export type Value = string | number | null;

const BUSY_TIMEOUT_MS = 5000;

/**
 * One connection. Select outside text as `CAST(column AS BLOB)`, which comes back here as a string: libsql cuts
 * TEXT at its first NUL, and aborts the process on TEXT that is not UTF-8.
 */
export class Sqlite {
  protected readonly connection: Database.Database;
  private readonly statements = new Map<string, Database.Statement<unknown[]>>();

  /** Only `rwc` creates the file. */
  constructor(path: string, mode: "ro" | "rw" | "rwc", timeout = BUSY_TIMEOUT_MS) {
    this.connection = new Database(`${pathToFileURL(path).href}?mode=${mode}`, { timeout });
  }

  private prepared(sql: string): Database.Statement<unknown[]> {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    const rows = this.prepared(sql).all(values) as Record<string, unknown>[];
    for (const row of rows) {
      for (const column in row) {
        const value = row[column];
        if (value instanceof ArrayBuffer) row[column] = Buffer.from(value).toString();
      }
    }
    return rows as Row[];
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.prepared(sql).run(values).changes;
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** What `read` sees is the database at one instant. In WAL mode that holds no writer up. */
  snapshot<Result>(read: () => Result): Result {
    if (this.connection.inTransaction) return read();
    this.exec("BEGIN");
    try {
      return read();
    } finally {
      this.rollBack();
    }
  }

  rollBack(): void {
    if (this.connection.inTransaction) this.exec("ROLLBACK");
  }

  close(): void {
    if (!this.connection.open) return;
    // libsql keeps the file, and so its locks, until the statements are collected.
    this.rollBack();
    this.statements.clear();
    this.connection.close();
  }
}

const codeOf = (error: unknown): string => stringOf(objectOf(error).code);

/** Someone else has the database for now. */
export function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(codeOf(error));
}

export function isDamaged(error: unknown): boolean {
  return /^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error));
}
