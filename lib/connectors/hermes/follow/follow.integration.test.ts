import { appendFileSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { followedHome } from "@/test/hermes-followed";
import { serverForFile } from "@/test/server";

const server = serverForFile();

describe("the store", () => {
  test("a chat arrives under the gateway's name, with its tools, reasoning and true prompt size", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat("feishu", "ou_1", {
      display_name: "Dock 4",
      system_prompt: "You are Hermes Agent",
    });
    chat.user("Where is 柜 7?").uses("terminal", { command: "ls" }, "seven", 30_000).accepted(33_123);
    chat.add("session_meta", null);
    chat.add("assistant", "At the dock.", { reasoning: "It is listed." });

    const session = await seen(chat);
    expect(session).toMatchObject({ channel: "feishu", subject: "ou_1", label: "Dock 4", status: "active" });
    expect(session.externalId).toMatch(/^gwk_[0-9a-f]{24}$/);
    expect(session.weight).toMatchObject({ tokens: 33_123, chars: 13 + 16 + 5 + 12 });
    expect(session.history.map(({ role, text, tool }) => [role, text, tool])).toEqual([
      ["system", "You are Hermes Agent", null],
      ["user", "Where is 柜 7?", null],
      ["assistant", '{"command":"ls"}', "terminal"],
      ["tool", "seven", "terminal"],
      ["reasoning", "It is listed.", null],
      ["assistant", "At the dock.", null],
    ]);
  });

  test("a message is what was really sent, however it is stored", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat();
    const image = { type: "image_url", image_url: { url: `data:image/png;base64,${"A".repeat(5000)}` } };
    chat.add("user", `\0json:${JSON.stringify([{ type: "text", text: "Look" }, image])}`);
    chat.add("user", "Shown", { api_content: "Shown, with memory" });
    chat.add("assistant", "Odd", { tool_calls: "{not json", timestamp: 5e246 });
    home.db.run("UPDATE messages SET content = CAST(x'41ff42' AS TEXT) WHERE id = ?", chat.add("tool", ""));
    chat.add("user", "Late", { timestamp: "yesterday" });

    const { texts, history } = await seen(chat);
    expect(texts).toEqual(["Look\n[image]", "Shown, with memory", "Odd", "A\uFFFDB", "Late"]);
    expect(history[0].attachments).toBe(1);
  });

  test("an early schema reads, and is not offered for a rebuild", async () => {
    const { home, seen } = await followedHome(server, "early");
    const chat = home.session({ source: "Telegram", user_id: "42" }).user("Hello").says("Hi");

    const session = await seen(chat);
    expect(session).toMatchObject({
      externalId: chat.id,
      channel: "telegram",
      subject: "42",
      texts: ["Hello", "Hi"],
    });
    expect(session.enforcers).toMatchObject([{ name: "hermes", can: ["purge", "forget"] }]);
  });

  test.each([true, false])(
    "compactions leave the summary and the kept turns (seen live: %s)",
    async (live) => {
      const { home, seen, pass } = await followedHome(server);
      const chat = home.chat("feishu").user("Head").says("Old answer");
      for (const round of [1, 2]) {
        if (live) await pass();
        home.db.run("UPDATE messages SET active = 0, compacted = 1");
        chat.add("user", "Head", { timestamp: home.now() - 600 });
        chat.add("assistant", `[CONTEXT COMPACTION] ${round}`, { _compressed_summary: 1 });
        chat.user(`Tail ${round}`);
      }
      expect(await seen(chat)).toMatchObject({
        texts: ["Head", "[CONTEXT COMPACTION] 2", "Tail 2"],
        weight: { chars: 32 },
      });
    },
  );

  test("undone, rewritten and revived messages leave and rejoin the history", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat().user("One").says("Two").user("Three");
    await seen(chat);

    home.db.run("UPDATE messages SET active = 0 WHERE content = 'Three'");
    expect((await seen(chat)).texts).toEqual(["One", "Two"]);
    home.db.run("UPDATE messages SET active = 1");
    expect((await seen(chat)).texts).toEqual(["One", "Two", "Three"]);
    home.db.run("DELETE FROM messages");
    chat.user("One").says("Better");
    expect(await seen(chat)).toMatchObject({ texts: ["One", "Better"], weight: { chars: 9 } });
  });

  test("a compression child is the same session, and a subagent a child of it", async () => {
    const { home, seen } = await followedHome(server);
    const root = home.session().user("Long ago").says("Indeed");
    await seen(root);
    const next = root.end("compression").child().user("[CONTEXT SUMMARY]: short");
    const helper = next.child({ model_config: JSON.stringify({ _delegate_from: next.id }) }).user("Task");

    expect(await seen(root)).toMatchObject({ status: "active", texts: ["[CONTEXT SUMMARY]: short"] });
    expect(await seen(next)).toBeUndefined();
    expect(await seen(helper)).toMatchObject({ channel: "subagent", parent: { externalId: root.id } });
    next.end("cli_close");
    expect((await seen(root)).status).toBe("ended");
  });

  test("an unmarked subagent of a row that was later compressed stays apart from it", async () => {
    const { home, seen } = await followedHome(server, "early");
    const root = home.session().user("Long ago");
    const helper = root.child().user("Task");
    root.end("compression").child().user("[CONTEXT SUMMARY]: short");

    expect(await seen(helper)).toMatchObject({ texts: ["Task"], parent: { externalId: root.id } });
    expect((await seen(root)).texts).toEqual(["[CONTEXT SUMMARY]: short"]);
  });

  test("each reset starts the chat's next generation, and a gateway restart ends nothing", async () => {
    const { home, seen } = await followedHome(server);
    const first = home.chat().user("First");
    const second = first.reset().user("Second");
    const third = second.reset("daily").user("Third").end("agent_close");

    expect(await seen(first)).toMatchObject({ status: "ended", texts: ["First"] });
    expect(await seen(second)).toMatchObject({ status: "ended", texts: ["Second"] });
    expect(await seen(third)).toMatchObject({ status: "active", texts: ["Third"], parent: null });
  });

  test("a conversation never takes the name of a deleted one", async () => {
    const { home, seen } = await followedHome(server);
    const first = home.chat().user("First");
    const second = first.reset();
    const third = second.reset().user("Third");
    home.db.run("UPDATE sessions SET parent_session_id = NULL");
    home.db.run("DELETE FROM sessions WHERE id = ?", second.id);

    expect(await seen(second)).toBeUndefined();
    expect((await seen({ name: first.id })).texts).toEqual(["First"]);
    expect((await seen(third)).texts).toEqual(["Third"]);
  });

  test("a resumed conversation goes on, whole, under the chat's new generation", async () => {
    const { home, seen } = await followedHome(server);
    const first = home.chat().user("First");
    const second = first.reset().user("Second");
    await seen(first);
    const resumed = second.reset("session_switch");
    home.db.run("DELETE FROM sessions WHERE id = ?", resumed.id);
    home.db.run("UPDATE sessions SET ended_at = NULL, end_reason = NULL WHERE id = ?", first.id);
    first.user("Again");

    expect((await seen(resumed)).texts).toEqual(["First", "Again"]);
  });

  test("a rebuilt chat counts what was carried once, until Hermes compacts it", async () => {
    const { home, seen, order, sessionsOf } = await followedHome(server);
    const chat = home.chat("feishu").user("Book the truck").says("Booked");
    await seen(chat);
    await order("rebuild", chat);
    const { texts } = await seen(chat);
    const { id } = home.db.get("SELECT id FROM sessions WHERE ended_at IS NULL");
    const add = (content) =>
      home.insert("messages", { session_id: id, role: "user", content, timestamp: home.now() });

    add("Next");
    chat.user("Put back in the old row");
    expect((await seen(chat)).texts).toEqual([...texts, "Next"]);
    expect((await sessionsOf(chat)).map(({ status }) => status)).toEqual(["rebuilt", "active"]);
    home.db.run("UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ?", id);
    add("[CONTEXT COMPACTION] all");
    expect((await seen(chat)).texts).toEqual(["[CONTEXT COMPACTION] all"]);
  });
});

describe("the logs", () => {
  const turn = (id, message) =>
    `conversation turn: session=${id} model=m provider=p platform=feishu history=2 msg=${message}`;
  const FAILURE =
    "API call failed (attempt 1/3) error_type=BadRequestError provider=deepseek model=m summary=HTTP 400: Content Exists Risk";

  test("a refusal poisons the session, and what followed the last accepted call is suspect", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat("feishu").user("Hello").says("Hi").user("Search");
    home.log(chat.id, turn(chat.id, "'Search'"));
    chat.uses("session_search", {}, "x".repeat(700), 243_354).fails().fails();

    expect(await seen(chat)).toMatchObject({
      health: "poisoned",
      weight: { tokens: 243_354, chars: 715 },
      suspects: [
        ["assistant", 2],
        ["tool", 700],
      ],
    });
    expect((await seen(chat.says("Better now"))).health).toBe("ok");
  });

  test("a failed turn that was never saved is known from the log alone", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat("feishu").user("Hello").says("Hi");
    home.log(chat.id, turn(chat.id, `"What's due?"`));
    chat.accepted(5000);
    home.log(null, "tool session_search completed (0.31s, 62855 chars)");
    chat.fails().fails();

    const poisoned = await seen(chat);
    expect(poisoned).toMatchObject({ health: "poisoned", suspects: [["tool", 62_855]] });
    expect(poisoned.texts).toEqual(["Hello", "Hi", "What's due?", null]);

    chat.user("What's due?");
    chat.add("tool", "The real result", { tool_name: "session_search" });
    expect((await seen(chat)).texts).toEqual(["Hello", "Hi", "What's due?", "The real result"]);
  });

  test("a turn that was saved only as it ended is not suspected", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat("feishu").accepted(900).user("Hello");
    chat.add("assistant", "Hi");
    chat.user("Poison").fails();

    expect((await seen(chat)).suspects).toEqual([["user", 6]]);
  });

  test("a record without an id is counted only where its session is certain", async () => {
    const { home, seen } = await followedHome(server);
    const [one, other] = [home.chat("feishu").user("One"), home.chat("feishu").user("Other")];
    home.log(null, turn(one.id, "'One'"));
    home.log(null, "API call #1: model=m provider=p in=111 out=1 total=112 latency=1.0s cache=100/111 (90%)");
    home.log(null, turn(other.id, "'API call #9: in=5'"));
    home.log(null, "API call #2: model=m provider=p in=222 out=1 total=223 latency=1.0s");
    home.log(null, FAILURE, "WARNING");
    expect(await seen(other)).toMatchObject({ health: "ok", weight: { tokens: null } });

    home.log(
      null,
      `Skipping transcript persistence for context-overflow failure in session ${other.id} to prevent session growth loop.`,
    );
    expect((await seen(other)).health).toBe("poisoned");
    expect(await seen(one)).toMatchObject({ health: "ok", weight: { tokens: 111 } });
  });

  test("records are followed across rotations, a torn line and several lines", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat("feishu").user("Hello").accepted(100);
    await seen(chat);
    chat.accepted(200);
    renameSync(home.logPath, `${home.logPath}.2`);
    chat.accepted(300);
    renameSync(home.logPath, `${home.logPath}.1`);
    chat.fails('HTTP 400: {\r\n  "message": "Content Exists Risk"\r\n}');
    const whole = readFileSync(home.logPath);
    writeFileSync(home.logPath, whole.subarray(0, 60));
    expect(await seen(chat)).toMatchObject({ health: "ok", weight: { tokens: 300 } });

    appendFileSync(home.logPath, whole.subarray(60));
    expect((await seen(chat)).health).toBe("poisoned");
  });

  test("errors.log adds the failures that agent.log lacks", async () => {
    const { home, seen } = await followedHome(server);
    const chat = home.chat("feishu").user("Hello").fails();
    renameSync(home.logPath, join(home.dir, "logs", "errors.log"));
    expect((await seen(chat)).health).toBe("poisoned");
  });

  test("a log kept in another zone is put in its place", async () => {
    const { home, seen } = await followedHome(server);
    const at = Math.floor(home.now()) - 60;
    const there = new Date((at + 13.75 * 3600) * 1000).toISOString().slice(0, 19);
    const id = `${there.replace(/[-:]/g, "").replace("T", "_")}_abcdef`;
    const session = home.session({ id, started_at: at - 1 });
    session.add("user", "Hello", { timestamp: at - 1 });
    writeFileSync(home.logPath, `${there.replace("T", " ")},000 WARNING [${id}] run_agent: ${FAILURE}\n`);
    utimesSync(home.logPath, at, at);

    expect((await seen(session)).lastEventAt).toBe(new Date(at * 1000).toISOString());
  });
});
