import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { Connector } from "@/lib/connectors/hermes/connector";
import type { ApiClient } from "@/lib/contract/client";
import { HermesHome, type HermesSession } from "./hermes";
import type { Era } from "./hermes-schema";
import type { TestServer } from "./server";

type Intercept = (route: string, proceed: () => Promise<unknown>) => Promise<unknown>;

/** A Hermes home with a live connector beside it, and an operator's view of both. */
export async function connectedHome(server: TestServer, era?: Era) {
  const home = new HermesHome(era);
  const { api: direct, name: agent } = await server.key("agent");
  let intercept: Intercept = (_, proceed) => proceed();
  const api = ((route, input) => intercept(route, () => direct(route, input))) as ApiClient;
  const start = () => new Connector({ api, home: home.dir, say() {} });
  let connector = start();
  onTestFinished(() => connector.close());
  await connector.once();

  /** The server's sessions for it, oldest first. */
  async function sessionsOf({ name }: Pick<HermesSession, "name">) {
    const { items } = await server.admin("GET /sessions", {
      query: { agent, externalId: name, order: "asc" },
    });
    return Promise.all(items.map(({ id }) => server.admin("GET /sessions/:id", { params: { id } })));
  }

  async function order(action: "rebuild" | "purge", chat: Pick<HermesSession, "name">, generation = -1) {
    const { id } = (await sessionsOf(chat)).at(generation);
    const body = action === "purge" ? { confirm: chat.name } : {};
    const { directive } = await server.admin(`POST /sessions/:id/${action}`, { params: { id }, body });
    return async () => {
      const { directives } = await server.admin("GET /sessions/:id", { params: { id } });
      return directives.find((each) => each.id === directive.id);
    };
  }

  return {
    home,
    agent,
    api: direct,
    sessionsOf,
    order,
    pass: () => connector.once(),
    close: () => connector.close(),
    restart() {
      connector.close();
      connector = start();
    },
    intercept(next: Intercept) {
      intercept = next;
    },
  };
}

export function historyOf(home: HermesHome, id: string) {
  const sql = "SELECT role, CAST(content AS BLOB) AS content FROM messages WHERE session_id = ? ORDER BY id";
  return home.db.all<{ role: string; content: string }>(sql, id).map(({ role, content }) => [role, content]);
}

/** The row that Hermes's gateway goes on with, once the one that a chat was routed to has ended. */
export function adoptedAfter(home: HermesHome, { id }: Pick<HermesSession, "id">): string | undefined {
  return home.db.get<{ id: string }>(
    `SELECT s.id FROM sessions s JOIN sessions old USING (source, session_key)
     WHERE old.id = ? AND old.end_reason IS NOT NULL AND s.ended_at IS NULL
       AND coalesce(s.last_activity_at, s.started_at) >= (SELECT max(ended_at) FROM sessions
         WHERE session_key = s.session_key AND end_reason = 'session_reset')
     ORDER BY s.message_count > 0 DESC, coalesce(s.last_activity_at, s.started_at) DESC`,
    id,
  )?.id;
}

export function everythingIn({ db }: HermesHome) {
  return ["sessions", "messages", "state_meta"].map((table) => db.all(`SELECT * FROM ${table}`));
}

export function leaseTurn(home: HermesHome, id: string, seconds = 300): () => void {
  const now = home.now();
  const lease = { holder: "pid=1", acquired_at: now, expires_at: now + seconds };
  home.insert("session_turn_leases", { conversation_id: id, ...lease });
  return () => void home.db.run("DELETE FROM session_turn_leases WHERE conversation_id = ?", id);
}

export function putFile(folder: string, path: string, text: string): string {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
  return join(folder, path);
}

/** A byte search of the whole home. In another process, because closing a database file drops this one's locks. */
export function filesWith({ dir }: HermesHome, text: string): string[] {
  const { stdout, status } = spawnSync("grep", ["-rlaF", "--", text, dir], { encoding: "utf8" });
  if (status !== 0 && status !== 1) throw new Error("grep failed");
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((path) => relative(dir, path))
    .sort();
}

export function checkIntegrity({ db }: HermesHome): unknown[] {
  for (const index of ["messages_fts", "messages_fts_trigram"])
    db.exec(`INSERT INTO ${index} (${index}, rank) VALUES ('integrity-check', 1)`);
  return [
    ...db.all("PRAGMA foreign_key_check"),
    ...db.all("SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'"),
  ];
}

const WRITER = `
  const db = new (require("libsql"))(process.argv[1], { timeout: 20000 });
  const add = db.prepare("INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, 'user', ?, ?)");
  let count = 0;
  const write = () => add.run([process.argv[2], "heartbeat " + ++count, Date.now() / 1000]);
  write();
  process.send("writing");
  setInterval(write, 25);
  process.on("message", () => process.send(count, () => process.exit()));`;

/** Another process that keeps adding to a session. Stopping it gives how many rows it wrote. It dies if one fails. */
export async function startWriter(home: HermesHome, id: string): Promise<() => Promise<number>> {
  const child = spawn(process.execPath, ["-e", WRITER, join(home.dir, "state.db"), id], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  onTestFinished(() => void child.kill());
  await once(child, "message");
  return async () => {
    child.send("stop");
    return (await once(child, "message"))[0];
  };
}
