import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MINUTE } from "@/lib/runtime/time";
import { HermesSession } from "@/test/hermes";
import {
  adoptedAfter,
  checkIntegrity,
  connectedHome,
  everythingIn,
  filesWith,
  historyOf,
  leaseTurn,
  putFile,
} from "@/test/hermes-enforced";
import { proseOf } from "@/test/prose";
import { serverForFile } from "@/test/server";
import { Sqlite } from "../sqlite";

const server = serverForFile();

const WORD = "qzxjvksecretword";
const SECRET = `${proseOf(1, 600)} ${WORD} ${proseOf(2, 600)}`;
/** An index stores a word without what it shares with the one before. */
const BYTES = WORD.slice(3);
const APPLIED = { state: "applied" };

async function withSecret(era?, columns = {}) {
  const scene = await connectedHome(server, era);
  const secret = scene.home
    .session({ title: `About ${WORD}`, ...columns })
    .user(SECRET)
    .says("Noted.");
  const other = scene.home.session().user("An unrelated question").says("An unrelated answer");
  async function purge() {
    await scene.pass();
    const look = await scene.order("purge", secret);
    await scene.pass();
    return look();
  }
  return { ...scene, secret, other, purge };
}

async function repeat(pass) {
  await server.admin("POST /watchdog/run", { body: {} });
  await pass();
}

test.each(["current", "inline", "early"])(
  "no byte is left in a %s store, even of what Hermes deleted",
  async (era) => {
    const { home, secret, other, purge } = await withSecret(era);
    const draft = secret.add("user", SECRET.repeat(400));
    home.db.run("DELETE FROM messages WHERE id = ?", draft);
    if (era !== "early") {
      secret.add("user", SECRET, { active: 0, compacted: 1 });
      secret.add("assistant", "", { active: 0, reasoning: SECRET });
      home.insert("session_admissions", {
        target_session_id: secret.id,
        payload_json: SECRET,
        status: "terminal",
      });
      home.insert("system_prompts", { hash: "own", prompt: SECRET });
      home.db.run("UPDATE sessions SET system_prompt_hash = 'own' WHERE id = ?", secret.id);
    }
    putFile(home.dir, `sessions/${secret.id}.jsonl`, SECRET);
    putFile(
      home.dir,
      "sessions/saved/hermes_conversation_1.json",
      JSON.stringify({ session_id: secret.id, SECRET }),
    );
    putFile(home.dir, `cache/pruned/${secret.id}_20270102T084200Z_terminal_1a2b3c4d.txt`, SECRET);

    expect(await purge()).toMatchObject(APPLIED);
    expect(filesWith(home, BYTES)).toEqual([]);
    expect(home.search("unrelated")).toHaveLength(2);
    expect(historyOf(home, other.id)).toHaveLength(2);
  },
);

test("what it cannot clean is listed and left as it is, whatever its encoding", async () => {
  const { home, secret, purge } = await withSecret();
  writeFileSync(
    putFile(home.dir, "memories/MEMORY.md", ""),
    `\ufeff- ${SECRET.slice(0, 150)}\r\n`,
    "utf16le",
  );
  putFile(home.dir, "memories/USER.md", proseOf(9, 2000));
  putFile(home.dir, "skills", "A file where a folder should be");
  putFile(home.dir, "state.db.backup", SECRET);
  home.log(null, `inbound message: msg='${SECRET.slice(0, 80)}'`);
  home.insert("session_admissions", { target_session_id: secret.id, payload_json: SECRET, status: "queued" });

  expect((await purge()).detail).toContain(
    "by hand: memories/MEMORY.md, state.db.backup, logs/agent.log. Still in these tables of state.db: session_admissions.",
  );
  expect(filesWith(home, BYTES)).toEqual(["state.db", "state.db.backup"]);
});

test("a purged chat is ended once its turn is over, and its next conversation is left alone", async () => {
  const { home, pass, order, sessionsOf } = await connectedHome(server);
  const chat = home.chat("feishu", "peer").user(SECRET).says("Noted.");
  await pass();
  const release = leaseTurn(home, chat.id);
  const purge = await order("purge", chat);
  await pass();
  expect(historyOf(home, chat.id)).toHaveLength(2);
  release();
  await pass();
  expect(await purge()).toMatchObject(APPLIED);

  const next = home.chat("feishu", "peer").user("A fresh start").says("Hello.");
  await repeat(pass);
  expect(adoptedAfter(home, chat)).toBe(next.id);
  expect(historyOf(home, next.id)).toHaveLength(2);
  expect(await sessionsOf(next)).toMatchObject([{ status: "active" }]);
});

test("a successor's purge takes what it carried from its predecessor, and leaves the rest", async () => {
  const { home, pass, order } = await connectedHome(server);
  const chat = home.chat("feishu").user("Read it.").uses("read_file", {}, proseOf(3, 30_000)).says("Read.");
  chat.user(SECRET).says("Noted.");
  await pass();
  await order("rebuild", chat);
  await pass();
  new HermesSession(home, { id: adoptedAfter(home, chat) }).user("Thanks").says("Welcome.");
  await pass();
  await order("purge", chat);
  await pass();
  expect(filesWith(home, BYTES)).toEqual([]);
  expect(historyOf(home, chat.id)).toContainEqual(["tool", proseOf(3, 30_000)]);
});

test("search results lose their copies, however they are written, and other tools keep what they read", async () => {
  const { home, secret, other, purge } = await withSecret();
  const hit = JSON.stringify({ results: [{ session_id: secret.id, snippet: WORD }] });
  const escaped = [...SECRET].map((letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
  other.uses("session_search", {}, `{"results": [{"summary": "${escaped.join("")}"}], "count": 1}`);
  other.uses("session_search", {}, JSON.stringify({ results: [{ session_id: "third", content: hit }] }));
  other.uses("session_search", {}, `<persisted-output>\n${hit.slice(0, -3)}`);
  other.add("tool", "<persisted-output>", { tool_name: "session_search", tool_call_id: "call|7" });
  const spill = putFile(home.dir, "cache/spillover/call_7_173e7c5a009a.txt", hit);
  other.uses("read_file", {}, proseOf(2, 600));

  const { detail } = await purge();
  const results = historyOf(home, other.id).flatMap(([role, text]) => (role === "tool" ? text : []));
  expect(JSON.parse(results[0])).toEqual({
    results: [{ summary: expect.stringMatching(/^\[Text withheld[^\]]*\]\.?$/) }],
    count: 1,
  });
  expect(JSON.parse(results[1]).results[0].session_id).toBe("third");
  expect(results.at(-1)).toBe(proseOf(2, 600));
  expect(JSON.parse(readFileSync(spill, "utf8")).results).toHaveLength(1);
  expect(filesWith(home, BYTES)).toEqual([]);
  expect(detail).toContain(`Other Hermes sessions have some of the same text: ${other.id}.`);
  expect(checkIntegrity(home)).toEqual([]);
});

test("a snippet goes however its hit names the session, or if it names none, and reasoning that quotes it is listed", async () => {
  const { home, secret, other, purge } = await withSecret();
  const line = SECRET.slice(550, 670);
  other.uses("session_search", {}, JSON.stringify([{ id: secret.id, snippet: WORD }]));
  other.uses("session_search", {}, `1. ${line}\n${"=".repeat(60)}\n2. ${proseOf(7, 200)}`);
  const thinker = home.session();
  thinker.add("assistant", "Yes.", { reasoning: proseOf(2, 600) });

  expect((await purge()).detail).toContain(`some of the same text: ${thinker.id}.`);
  expect(filesWith(home, BYTES)).toEqual([]);
  expect(historyOf(home, other.id).at(-1)[1]).toContain(proseOf(7, 200).slice(40));
});

test("an id with a NUL in it is purged, and the session named by its first half is not", async () => {
  const { home, pass, order, sessionsOf } = await connectedHome(server);
  home.db.exec("ALTER TABLE sessions DROP COLUMN tool_call_count");
  const half = home.session({ id: "day" }).user("Mine").says("Yours.");
  const chat = home.chat("feishu", "peer", { id: "day\0two" }).user(SECRET).says("Noted.");
  await pass();
  await order("purge", chat);
  await pass();
  expect(filesWith(home, BYTES)).toEqual([]);
  expect(historyOf(home, half.id)).toHaveLength(2);
  expect(await sessionsOf(half)).toMatchObject([{ status: "active" }]);
});

test("copies and old bytes go even when Hermes has already deleted the session", async () => {
  const { home, secret, other, purge, pass } = await withSecret();
  other.uses(
    "session_search",
    {},
    JSON.stringify({ session_id: secret.id, messages: [{ content: SECRET }] }),
  );
  await pass();
  home.db.run("DELETE FROM messages WHERE session_id = ?", secret.id);
  home.db.run("DELETE FROM sessions WHERE id = ?", secret.id);
  expect(await purge()).toMatchObject(APPLIED);
  expect(filesWith(home, BYTES)).toEqual([]);
});

test("it is not acked while a reader keeps the old pages, and a repeat then writes nothing", async () => {
  const { home, secret, purge, pass, sessionsOf } = await withSecret();
  const reader = new Sqlite(join(home.dir, "state.db"), "ro");
  onTestFinished(() => reader.close());
  reader.exec("BEGIN; SELECT count(*) FROM messages");
  expect(await purge()).toMatchObject({ state: "pending" });
  reader.rollBack();
  await pass();
  expect(filesWith(home, BYTES)).toEqual([]);

  await repeat(pass);
  expect((await sessionsOf(secret))[0].directives).toMatchObject([
    { kind: "forget", ...APPLIED, detail: "Hermes's store holds none of its messages." },
    { kind: "purge", ...APPLIED, detail: expect.stringContaining("Erased 2 messages") },
  ]);
  expect(statSync(join(home.dir, "state.db-wal")).size).toBe(0);
});

test("a detached index is emptied, and so is a CJK index whose tokenizer is missing", async () => {
  const { home, purge } = await withSecret();
  home.db.exec(`DROP TRIGGER messages_fts_trigram_delete; DROP TRIGGER messages_fts_delete;
    CREATE VIRTUAL TABLE messages_fts_cjk USING fts5(content, content='messages', content_rowid='id', tokenize='ascii');
    INSERT INTO messages_fts_cjk (messages_fts_cjk) VALUES ('rebuild');
    CREATE TRIGGER messages_fts_cjk_delete AFTER DELETE ON messages BEGIN
      INSERT INTO messages_fts_cjk (messages_fts_cjk, rowid, content) VALUES ('delete', old.id, old.content); END;
    PRAGMA writable_schema = ON;
    UPDATE sqlite_master SET sql = replace(sql, 'ascii', 'cjk_unicode61') WHERE name = 'messages_fts_cjk'`);

  expect(await purge()).toMatchObject({ ...APPLIED, detail: expect.stringContaining("optimize-storage") });
  expect(filesWith(home, BYTES)).toEqual([]);
  expect(home.db.all("SELECT key FROM state_meta")).toEqual([{ key: "fts_cjk_stale" }]);
});

test.each([
  ["CREATE VIRTUAL TABLE recall USING fts5(text)", "the table recall is new"],
  ["CREATE TABLE vectors (message INTEGER REFERENCES messages(id))", "the table vectors is new"],
  [
    "CREATE TABLE bin (text); CREATE TRIGGER keep AFTER DELETE ON messages BEGIN INSERT INTO bin VALUES (old.content); END",
    "the trigger keep writes to bin",
  ],
  ["ALTER TABLE session_turn_leases RENAME expires_at TO until", "session_turn_leases.expires_at is missing"],
])("an unknown schema is refused, and nothing changes: %s", async (change, reason) => {
  const { home, secret, purge } = await withSecret();
  const dump = putFile(home.dir, `sessions/${secret.id}.json`, SECRET);
  home.db.exec(change);
  const before = everythingIn(home);
  expect(await purge()).toMatchObject({ state: "failed", detail: expect.stringContaining(reason) });
  expect([everythingIn(home), existsSync(dump)]).toEqual([before, true]);
});

test("no id or link reaches a file outside the home, or another session's", async () => {
  const { home, pass, order } = await connectedHome(server);
  const outside = mkdtempSync(join(tmpdir(), "outside-"));
  onTestFinished(() => rmSync(outside, { recursive: true }));
  const upward = `../../${outside.split("/").at(-1)}/a`;
  const purged = [upward, join(outside, "a"), "*", "%", "sessions", "day", "linked"].map((id) =>
    home.session({ id }),
  );
  for (const session of [...purged, home.session({ id: "day_two" })]) {
    session.user("Hello").add("tool", "Done", { tool_call_id: "call_0" });
    session.add("tool", "Done", { tool_call_id: `../${upward}` });
  }
  const kept = [
    ...["a.json", "a.txt", "pruned/day_1.txt"].map((path) => putFile(outside, path, "theirs")),
    ...[
      "sessions/sessions.json",
      "sessions/day_two.json",
      "sessions/request_dump_day_two_1.json",
      "cache/spillover/call_0.txt",
    ].map((path) => putFile(home.dir, path, "theirs")),
  ];
  symlinkSync(join(outside, "pruned"), join(home.dir, "cache/pruned"));
  symlinkSync(join(outside, "a.json"), join(home.dir, "sessions/linked.json"));
  const own = putFile(home.dir, "sessions/request_dump_day_1.json", "ours");
  await pass();
  const purges = [];
  for (const session of purged) purges.push(await order("purge", session));
  await pass();

  for (const purge of purges) expect(await purge()).toMatchObject(APPLIED);
  expect((await purges.at(-1)()).detail).toContain(
    "to check by hand: cache/pruned/. Links were removed, and not what they led to: sessions/linked.json.",
  );
  expect(kept.map((path) => readFileSync(path, "utf8"))).toEqual(kept.map(() => "theirs"));
  expect([existsSync(own), historyOf(home, "day_two").length]).toEqual([false, 3]);
});

test("a session that is not in this store is left to other enforcers", async () => {
  const { api, pass, order } = await connectedHome(server);
  const event = {
    id: "1",
    session: "elsewhere",
    at: Date.now(),
    type: "message",
    role: "user",
    text: "Hello",
  };
  await api("POST /events", { body: { events: [event] } });
  const purge = await order("purge", { name: "elsewhere" });
  await pass();
  expect(await purge()).toMatchObject({ state: "pending" });
});

test.each(["forget", "purge"])(
  "a %s after another enforcer's rebuild keeps what went on in the live row",
  async (kind) => {
    const { home, api, pass, order } = await connectedHome(server);
    const chat = home.chat("feishu").user(proseOf(4, 20_000)).says("Hi.");
    chat.user("Read the page.").uses("browser", {}, SECRET + proseOf(5, 20_000));
    if (kind === "forget") chat.fails();
    else chat.says("It is long.").user("Read the page.");
    await pass();
    const seen = { id: "seen", session: chat.name, type: "request", at: Date.now() - 5 * MINUTE };
    await api("POST /events", { body: { events: [{ ...seen, usage: { inputTokens: 100 } }] } });
    server.travel(2 * MINUTE);
    await api("GET /directives", { query: { enforcer: "gateway" } });
    const { id } = await (await order("rebuild", chat))();
    await api("POST /directives/:id/ack", {
      params: { id },
      body: { enforcer: "gateway", at: home.now() * 1000 },
    });
    chat.says("I could not read it.");
    if (kind === "purge") await order("purge", chat, 0);

    await pass();
    await repeat(pass);
    const history = historyOf(home, chat.id);
    expect(history.filter(([, text]) => text.startsWith("[CONTEXT SUMMARY]: "))).toEqual([history[0]]);
    expect(history.slice(-2)).toEqual([
      ["user", "Read the page."],
      ["assistant", "I could not read it."],
    ]);
    expect(home.db.get("SELECT ended_at FROM sessions")).toEqual({ ended_at: null });
    expect(filesWith(home, BYTES)).toEqual([]);
  },
);
