import { createHash, randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Sqlite, type Value } from "@/lib/connectors/hermes/sqlite";
import { type Era, schemaOf } from "./hermes-schema";

type Columns = Record<string, Value>;

/** A Hermes home on disk, and the writes that Hermes makes to it. It is removed when the test ends. */
export class HermesHome {
  readonly dir = mkdtempSync(join(tmpdir(), "hermes home "));
  readonly logPath = join(this.dir, "logs", "agent.log");
  readonly db = new Sqlite(join(this.dir, "state.db"), "rwc");
  private last = 0;

  constructor(era: Era = "current") {
    for (const folder of ["logs", "sessions"]) mkdirSync(join(this.dir, folder));
    this.db.exec(schemaOf(era));
    onTestFinished(() => {
      this.db.close();
      rmSync(this.dir, { recursive: true, force: true });
    });
  }

  /** Epoch seconds, never the same millisecond twice. */
  now(): number {
    while (Date.now() <= this.last);
    this.last = Date.now();
    return this.last / 1000;
  }

  insert(table: string, row: Columns): number {
    const names = Object.keys(row);
    const sql = `INSERT INTO ${table} (${names}) VALUES (${names.map(() => "?")})`;
    this.db.run(sql, ...Object.values(row));
    return this.db.get<{ id: number }>("SELECT last_insert_rowid() AS id")?.id ?? 0;
  }

  /** Adds a record to agent.log, in local time. */
  log(session: string | null, text: string, level = "INFO"): void {
    const at = new Date(Math.round(this.now() * 1000));
    const local = new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString();
    const stamp = local.slice(0, 23).replace("T", " ").replace(".", ",");
    appendFileSync(this.logPath, `${stamp} ${level}${session ? ` [${session}]` : ""} run_agent: ${text}\n`);
  }

  session(columns: Columns = {}): HermesSession {
    const row = { id: `20270102_084200_${randomBytes(4).toString("hex")}`, source: "cli", ...columns };
    this.insert("sessions", { started_at: this.now(), ...row });
    return new HermesSession(this, row);
  }

  chat(
    source = "weixin",
    peer = `peer-${randomBytes(4).toString("hex")}`,
    columns: Columns = {},
  ): HermesSession {
    const session_key = `agent:main:${source}:dm:${peer}`;
    return this.session({ source, session_key, user_id: peer, chat_id: peer, chat_type: "dm", ...columns });
  }

  /** The ids of the messages that Hermes's own search finds. */
  search(words: string, index = "messages_fts"): number[] {
    const sql = `SELECT rowid AS id FROM ${index} WHERE ${index} MATCH ?`;
    return this.db.all<{ id: number }>(sql, `"${words}"`).map(({ id }) => id);
  }
}

export class HermesSession {
  readonly id: string;
  /** What Hermes would send in `session_affinity_header`. */
  readonly name: string;
  private calls = 0;

  constructor(
    private readonly home: HermesHome,
    private readonly row: Columns,
  ) {
    this.id = String(row.id);
    this.name = row.session_key ? this.affinityKey() : this.id;
  }

  private affinityKey(): string {
    const { source = null, session_key = null } = this.row;
    const sql = "SELECT generation FROM conversation_generations WHERE source = ? AND session_key = ?";
    const generation = this.home.db.get<{ generation: number }>(sql, source, session_key)?.generation ?? "";
    const digest = createHash("sha256").update(`${source}|${session_key}|${generation}`).digest("hex");
    return `gwk_${digest.slice(0, 24)}`;
  }

  /** Gives the new row's id. */
  add(role: string, content: string | null, columns: Columns = {}): number {
    const row = { session_id: this.id, role, content, timestamp: this.home.now(), ...columns };
    const id = this.home.insert("messages", row);
    this.home.db.run("UPDATE sessions SET message_count = message_count + 1 WHERE id = ?", this.id);
    return id;
  }

  user(text: string): this {
    this.add("user", text);
    return this;
  }

  /** Logs an accepted call. */
  accepted(tokens: number): this {
    const usage = `in=${tokens} out=20 total=${tokens + 20} latency=1.2s`;
    this.home.log(this.id, `API call #${++this.calls}: model=deepseek-chat provider=deepseek ${usage}`);
    return this;
  }

  says(text: string, tokens = 1000): this {
    this.accepted(tokens).add("assistant", text, { finish_reason: "stop" });
    return this;
  }

  uses(tool: string, args: unknown, result: string, tokens = 1000): this {
    const id = `call_${randomBytes(6).toString("hex")}`;
    const call = { id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } };
    this.accepted(tokens).add("assistant", "", {
      tool_calls: JSON.stringify([call]),
      finish_reason: "tool_calls",
    });
    this.home.log(this.id, `tool ${tool} completed (0.12s, ${[...result].length} chars)`);
    this.add("tool", result, { tool_call_id: id, tool_name: tool });
    return this;
  }

  /** Logs a refused call. */
  fails(summary = "HTTP 400: Content Exists Risk"): this {
    const client = "thread=asyncio_0:1401 provider=deepseek base_url=http://127.0.0.1/v1 model=deepseek-chat";
    const text = `API call failed (attempt 1/3) error_type=BadRequestError ${client} summary=${summary}`;
    this.home.log(this.id, text, "WARNING");
    return this;
  }

  end(reason: string): this {
    const sql = "UPDATE sessions SET ended_at = ?, end_reason = ? WHERE id = ?";
    this.home.db.run(sql, this.home.now(), reason, this.id);
    return this;
  }

  /** Starts a row that has this one as its parent, in the same chat. */
  child(columns: Columns = {}): HermesSession {
    const { id: _, title: __, started_at: ___, ...shared } = this.row;
    return this.home.session({ ...shared, parent_session_id: this.id, ...columns });
  }

  /** `/new`. */
  reset(reason = "session_reset"): HermesSession {
    this.home.db.exec("BEGIN IMMEDIATE");
    this.end(reason);
    this.home.db.run(
      "INSERT INTO conversation_generations VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET generation = generation + 1",
      this.row.source ?? null,
      this.row.session_key ?? null,
    );
    this.home.db.exec("COMMIT");
    return this.child({ model_config: JSON.stringify({ _reset_from: this.id }) });
  }
}
