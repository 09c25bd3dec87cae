import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { HermesHome } from "@/test/hermes";
import { leaseTurn, startWriter } from "@/test/hermes-enforced";
import { followedHome } from "@/test/hermes-followed";
import { serverForFile } from "@/test/server";
import { Connector } from "./connector";
import { findHome } from "./home";

const server = serverForFile();

async function passOnce(api, home: string) {
  const connector = new Connector({ api, home, say() {} });
  await connector.once().finally(() => connector.close());
  return connector.accepted;
}

const sessionsOf = async (agent: string) =>
  (await server.admin("GET /sessions", { query: { agent, order: "asc" } })).items;

test("what was there before the first start is diagnosed, and only what follows is acted on", async () => {
  const home = new HermesHome();
  const { api, name } = await server.key("agent");
  home.chat("weixin").user("Hello").says("Hi").user("Poison").fails();
  await passOnce(api, home.dir);
  expect(await sessionsOf(name)).toMatchObject([{ health: "poisoned", status: "active" }]);

  home.chat("weixin").user("Hello").says("Hi").uses("fetch", {}, "Poison").fails();
  await passOnce(api, home.dir);
  expect((await sessionsOf(name)).map(({ status }) => status).sort()).toEqual([
    "active",
    "active",
    "rebuilt",
  ]);
});

test("a lost or damaged ledger adds nothing, over more rows than a page holds", async () => {
  const home = new HermesHome("early");
  const { api, name } = await server.key("agent");
  const session = home.session();
  for (let count = 0; count < 600; count++) session.add("user", "Same", { timestamp: 1_790_000_000 });
  session.says("Done");
  expect(await passOnce(api, home.dir)).toBe(602);

  rmSync(join(home.dir, "sessionward"), { recursive: true });
  mkdirSync(join(home.dir, "sessionward"));
  writeFileSync(join(home.dir, "sessionward", "ledger.db"), "garbage ".repeat(100));
  expect(await passOnce(api, home.dir)).toBe(0);
  expect(await sessionsOf(name)).toMatchObject([{ weight: { chars: 2404 } }]);
});

test("a server that has lost its data is sent it again, rebuilds included", async () => {
  const { home, seen, order, close } = await followedHome(server);
  const chat = home.chat("feishu").user("Book the truck").says("Booked");
  await seen(chat);
  await order("rebuild", chat);
  await seen(chat);
  close();

  const { api, name } = await server.key("agent");
  await passOnce(api, home.dir);
  const { chars } = home.db.get(
    "SELECT sum(length(content)) AS chars FROM messages WHERE session_id != ?",
    chat.id,
  );
  expect((await sessionsOf(name)).at(-1)).toMatchObject({
    externalId: chat.name,
    status: "active",
    weight: { chars },
  });
});

test("a store restored from a backup is read again, though it reuses ids", async () => {
  const { home, seen } = await followedHome(server);
  const chat = home.chat().user("Kept");
  const backup = join(home.dir, "backup.db");
  home.db.run("VACUUM INTO ?", backup);
  await seen(chat.user("Lost"));

  const restored = new home.db.constructor(backup, "rw");
  const sql = "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, 'user', 'New', ?)";
  restored.run(sql, chat.id, home.now());
  restored.close();
  for (const suffix of ["-wal", "-shm"]) rmSync(join(home.dir, `state.db${suffix}`));
  renameSync(backup, join(home.dir, "state.db"));
  expect((await seen(chat)).texts).toEqual(["Kept", "New"]);
});

test("it follows another process's writes through an outage, and loses none", async () => {
  const home = new HermesHome();
  const { api, name } = await server.key("agent");
  const session = home.session();
  const said: string[] = [];
  const connector = new Connector({ api, home: home.dir, say: (line) => said.push(line) });
  const stop = new AbortController();
  const running = connector.run(stop.signal);
  onTestFinished(async () => {
    stop.abort();
    await running;
    connector.close();
  });
  const stopWriter = await startWriter(home, session.id);
  const patiently = { timeout: 30_000 };
  await expect.poll(() => connector.accepted, patiently).toBeGreaterThan(0);
  await server.restart(() => expect.poll(() => said.join(), patiently).toContain("not answering"));

  await stopWriter();
  const { chars } = home.db.get("SELECT sum(length(content)) AS chars FROM messages");
  await expect.poll(async () => (await sessionsOf(name))[0].weight.chars, patiently).toBe(chars);
});

test("one pass gives back the directive that had to wait for a turn", async () => {
  const { home, seen, order, pass } = await followedHome(server);
  const chat = home.chat("feishu").user("Hello").says("Hi");
  await seen(chat);
  const endTurn = leaseTurn(home, chat.id);
  await order("rebuild", chat);
  expect(await pass()).toMatchObject([{ kind: "rebuild", state: "pending" }]);
  endTurn();
  expect(await pass()).toEqual([]);
});

test("a second connector on a home is refused until the first has closed", async () => {
  const { home, api, close } = await followedHome(server);
  await expect(passOnce(api, home.dir)).rejects.toThrow("Another connector is already following");
  close();
  expect(await passOnce(api, home.dir)).toBe(0);
});

test("a home that cannot be read is refused, with the cause", async () => {
  const { api } = await server.key("agent");
  const folder = mkdtempSync(join(new HermesHome().dir, "other"));
  const put = (name: string, text: string) => writeFileSync(join(folder, name), text);
  expect(() => findHome(join(folder, "none"))).toThrow("There is no Hermes home at");
  expect(() => findHome(folder)).toThrow("has no state.db");
  put("state.db", "");
  await expect(passOnce(api, folder)).rejects.toThrow("it has no table sessions");
  put("state.db", "Some other kind of file. ".repeat(20));
  await expect(passOnce(api, folder)).rejects.toThrow("is not a SQLite database");
  put("config.yaml", "database:\n  # backend: postgres\nmemory:\n  backend: postgres\n");
  expect(findHome(folder)).toBe(folder);
  put("config.yaml", "model: m\r\ndatabase:\r\n  backend: 'postgres'\r\n");
  expect(() => findHome(folder)).toThrow("reads only SQLite");
});
