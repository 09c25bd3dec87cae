import { appendFileSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { followedHome } from "@/test/hermes-followed";
import { serverForFile } from "@/test/server";

const server = serverForFile();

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
