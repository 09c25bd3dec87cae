import { expect, onTestFinished, test, vi } from "vitest";
import { ApiError } from "@/lib/contract/client";
import { HermesSession } from "@/test/hermes";
import {
  adoptedAfter,
  checkIntegrity,
  connectedHome,
  everythingIn,
  filesWith,
  historyOf,
  leaseTurn,
} from "@/test/hermes-enforced";
import { proseOf } from "@/test/prose";
import { serverForFile } from "@/test/server";

const server = serverForFile();
const ACK = "POST /directives/:id/ack";
const crash = () => Promise.reject(new ApiError(403, "forbidden", "The connector stops here."));

async function longChat(columns = {}) {
  const scene = await connectedHome(server);
  const chat = scene.home.chat("feishu", "peer", columns);
  chat.user("Read the tariff.").uses("read_file", { path: "tariff" }, proseOf(1, 30_000)).says("Read.");
  chat.user("And the rate?").uses("rates", { to: "Hamburg" }, "2,450 dollars").says("It is 2,450.");
  await scene.pass();
  return { ...scene, chat };
}

test("Hermes adopts a successor with the summary, the kept turns and the chat's settings, and loses nothing", async () => {
  const config = JSON.stringify({ temperature: 0.2, _delegate_note: 1 });
  const { home, chat, order, pass, sessionsOf } = await longChat({
    model: "deepseek-chat",
    model_config: config,
  });
  const picture = `\0json:${JSON.stringify([
    { type: "text", text: "This box" },
    { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
  ])}`;
  chat.add("user", picture);
  chat.says("A reefer.");
  const before = historyOf(home, chat.id);
  await pass();
  const rebuild = await order("rebuild", chat);
  await pass();

  const id = adoptedAfter(home, chat);
  const history = historyOf(home, id);
  expect(history[0]).toEqual(["user", (await rebuild()).rebuild.summary]);
  expect(history[1][0]).toBe("assistant");
  expect(history.slice(-6)).toEqual(before.slice(-6));
  const calls =
    "SELECT tool_calls, tool_call_id, tool_name FROM messages WHERE session_id = ? ORDER BY id DESC LIMIT 6";
  expect(home.db.all(calls, id)).toEqual(home.db.all(calls, chat.id));
  expect(home.db.get("SELECT * FROM sessions WHERE id = ?", id)).toMatchObject({
    chat_id: "peer",
    model: "deepseek-chat",
    model_config: JSON.stringify({ temperature: 0.2, _reset_from: chat.id }),
    message_count: history.length,
  });
  expect(historyOf(home, chat.id)).toEqual(before);
  expect(checkIntegrity(home)).toEqual([]);

  new HermesSession(home, { id }).user("Book it.").says("Booked.");
  await pass();
  expect(await rebuild()).toMatchObject({ state: "verified" });
  const { items } = await server.admin("GET /sessions/:id/messages", { params: (await sessionsOf(chat))[1] });
  expect(items.filter(({ carried }) => !carried).map(({ text }) => text)).toEqual(["Book it.", "Booked."]);

  await order("rebuild", chat);
  await pass();
  expect(historyOf(home, adoptedAfter(home, chat)).slice(-4)).toEqual([
    ...before.slice(-2),
    ["user", "Book it."],
    ["assistant", "Booked."],
  ]);
});

test("it waits for a lease, a compression lock and an unfinished task, but not for a lease that has run out", async () => {
  const { home, chat, order, pass } = await longChat();
  const rebuild = await order("rebuild", chat);
  async function expectWaiting() {
    await pass();
    expect([(await rebuild()).state, adoptedAfter(home, chat)]).toEqual(["pending", undefined]);
  }
  const release = leaseTurn(home, chat.id);
  await expectWaiting();
  release();
  home.insert("compression_locks", {
    session_id: chat.id,
    holder: "a",
    acquired_at: 0,
    expires_at: home.now() + 300,
  });
  await expectWaiting();
  home.db.exec("DELETE FROM compression_locks");
  chat.user("Book it.").uses("book", {}, "Working");
  await expectWaiting();

  chat.says("Booked.");
  leaseTurn(home, chat.id, -1);
  await pass();
  expect(historyOf(home, adoptedAfter(home, chat)).at(-1)).toEqual(["assistant", "Booked."]);
});

test("a build without leases is rebuilt after a refusal only once the chat is quiet and no tool runs", async () => {
  const { home, pass, sessionsOf } = await connectedHome(server);
  home.db.exec("DROP TABLE session_turn_leases");
  const chat = home.chat("weixin").user("Hello").says("Hi.");
  chat.user("Read it.").uses("browser", {}, proseOf(2, 2000)).fails();
  await pass();
  await pass();
  expect((await sessionsOf(chat))[0].directives).toMatchObject([{ kind: "rebuild", state: "pending" }]);
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 31_000);
  onTestFinished(() => clock.mockRestore());
  const running = chat.add("assistant", "", { tool_calls: '[{"id": "slow"}]', timestamp: now() / 1000 });
  await pass();
  expect(adoptedAfter(home, chat)).toBeUndefined();
  home.db.run("DELETE FROM messages WHERE id = ?", running);
  // The `forget` that follows the rebuild is done in the same pass.
  expect(await pass()).toEqual([]);
  expect(historyOf(home, adoptedAfter(home, chat)).at(-1)).toEqual(["user", "Read it."]);
  expect(historyOf(home, chat.id)).toEqual([]);
});

test.each([
  ["before", () => crash()],
  ["after", (proceed) => proceed().then(crash)],
])("a crash just %s the ack ends in one successor", async (_, cutShort) => {
  const { home, chat, order, pass, intercept, restart, sessionsOf } = await longChat();
  await order("rebuild", chat);
  const before = everythingIn(home);
  intercept((route, proceed) => (route === ACK ? cutShort(proceed) : proceed()));
  await expect(pass()).rejects.toThrow("stops here");
  expect(everythingIn(home)).toEqual(before);

  intercept((_, proceed) => proceed());
  restart();
  await pass();
  await pass();
  expect(home.db.all("SELECT id FROM sessions")).toHaveLength(2);
  expect(historyOf(home, adoptedAfter(home, chat)).at(-1)).toEqual(["assistant", "It is 2,450."]);
  expect(await sessionsOf(chat)).toHaveLength(2);
  expect(filesWith(home, "And the rate?").filter((path) => !path.startsWith("state.db"))).toEqual([]);
});

test("a history that runs ahead of the clock all stays with the old session", async () => {
  const { home, pass, order, sessionsOf } = await connectedHome(server);
  const ahead = home.now() + 120;
  const chat = home.chat("feishu", "peer", { started_at: ahead });
  chat.add("user", "Read it.", { timestamp: ahead });
  chat.uses("browser", {}, proseOf(2, 30_000)).says("Read.");
  await pass();
  await order("rebuild", chat);
  await pass();
  expect(await sessionsOf(chat)).toContainEqual(
    expect.objectContaining({ status: "rebuilt", messageCount: 4 }),
  );

  await order("purge", chat, 0);
  await pass();
  expect(historyOf(home, chat.id)).toEqual([]);
  expect(historyOf(home, adoptedAfter(home, chat)).at(-1)).toEqual(["assistant", "Read."]);
});

test("an ack that comes too late starts no successor", async () => {
  const { home, chat, order, pass, intercept } = await longChat();
  const first = await order("rebuild", chat);
  intercept(async (route, proceed) => {
    if (route === ACK) await order("purge", chat);
    return proceed();
  });
  await pass();
  expect(await first()).toMatchObject({ state: "expired" });
  expect(everythingIn(home)).toMatchObject([[{ id: chat.id }], [], []]);
});

test("a turn that starts between the ack and the commit is waited for, and carried over", async () => {
  const { home, chat, order, pass, intercept } = await longChat();
  await order("rebuild", chat);
  let release = () => {};
  intercept(async (route, proceed) => {
    const reply = await proceed();
    if (route === ACK) release = leaseTurn(home, chat.user("One more thing.").id);
    return reply;
  });
  await pass();
  expect(adoptedAfter(home, chat)).toBeUndefined();
  chat.says("Yes?");
  release();
  await pass();
  expect(
    historyOf(home, adoptedAfter(home, chat))
      .slice(-3)
      .map(([, text]) => text),
  ).toEqual(["It is 2,450.", "One more thing.", "Yes?"]);
});

test("nothing changes while the server lacks a row", async () => {
  const { home, chat, order, pass, intercept } = await longChat();
  const rebuild = await order("rebuild", chat);
  intercept(async (route, proceed) => {
    if (route === "GET /directives") chat.user("Late").says("News");
    return route === "POST /events" ? crash() : proceed();
  });
  await expect(pass()).rejects.toThrow("stops here");
  expect([(await rebuild()).state, adoptedAfter(home, chat)]).toEqual(["pending", undefined]);
});

test("a session that no chat is routed to fails with the reason, and so does a store that takes no successor", async () => {
  const { home, chat, order, pass } = await longChat();
  const terminal = home.session().user("Hello").says("Hi.");
  home.db.exec(
    "CREATE TRIGGER closed BEFORE INSERT ON sessions BEGIN SELECT RAISE(ABORT, 'no new rows'); END",
  );
  await pass();
  const before = everythingIn(home);
  const rebuilds = [await order("rebuild", terminal), await order("rebuild", chat)];
  await pass();
  expect(await Promise.all(rebuilds.map((look) => look()))).toMatchObject([
    { state: "failed", detail: expect.stringContaining("would not move a cli session") },
    { state: "failed", detail: expect.stringContaining("no new rows") },
  ]);
  expect(everythingIn(home)).toEqual(before);
});
