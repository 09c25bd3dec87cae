import { expect, test } from "vitest";
import { claudeLog } from "@/test/session-files";
import { readLog } from "@/test/session-files/reading";

const [ROOT, FORK] = ["11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"];

test("parallel calls are one model call, and their branching results all stay", () => {
  const log = claudeLog().user("Read both");
  for (const [id, output_tokens] of [
    ["a", 1],
    ["b", 40],
  ]) {
    const content = [{ type: "tool_use", id, name: "Read", input: {} }];
    log.add("assistant", {
      message: { id: "m", model: "glm-5", content, usage: { input_tokens: 500, output_tokens } },
    });
    const call = log.leaf;
    log.add("user", { message: { content: [{ type: "tool_result", tool_use_id: id, content: id }] } }).leaf =
      call;
  }
  const { events, calls } = readLog(log.user("Thanks").records);
  expect(events.map(({ type, text }) => text ?? type)).toEqual([
    "Read both",
    "request",
    "{}",
    "a",
    "{}",
    "b",
    "Thanks",
  ]);
  expect(calls[0].usage).toMatchObject({ inputTokens: 500, outputTokens: 40 });
});

test("a rewind removes the turns that it replaces", () => {
  const log = claudeLog().user("One").says("1");
  const point = log.leaf;
  log.user("Two").says("2").leaf = point;
  expect(readLog(log.user("Instead").records).texts).toEqual(["One", "1", "Instead"]);
  log.leaf = null;
  expect(readLog(log.user("Afresh").records).texts).toEqual(["Afresh"]);
});

test.each(["preservedMessages", "preservedSegment"])("a compaction keeps its %s", (field) => {
  const log = claudeLog().user("One").says("1").user("Two");
  const kept = log.leaf;
  log.compacts("S", { [field]: { uuids: [kept], headUuid: kept, tailUuid: kept } }).leaf = kept;
  expect(readLog(log.user("Three").records).texts).toEqual(["Two", "S", "Three"]);
});

test("cleared results leave the history", () => {
  const log = claudeLog().user("Go").calls("Read", {}).result("Long");
  log.add("system", {
    subtype: "microcompact_boundary",
    microcompactMetadata: { compactedToolIds: ["call_1"] },
  });
  expect(readLog(log.records).texts).toEqual(["Go", "{}"]);
});

test.each([
  { mark: "the parent's id", copy: { sessionId: ROOT }, parent: ROOT },
  { mark: "forkedFrom", copy: { forkedFrom: { sessionId: ROOT } }, parent: ROOT },
  { mark: "requestSessionId", copy: { requestSessionId: ROOT }, parent: ROOT },
  { mark: "an earlier time", copy: { timestamp: "2025-01-01T00:00:00Z" }, parent: undefined },
])("a fork counts no call that has $mark", ({ copy, parent }) => {
  const log = claudeLog(FORK).user("One").says("1", { input: 100 });
  const queued = { type: "queue-operation", sessionId: FORK, timestamp: log.records[0].timestamp };
  for (const line of log.records) Object.assign(line, copy);
  log.user("Two").says("2", { input: 200 });
  const { calls, texts } = readLog([queued, ...log.records], { path: `/projects/app/${FORK}.jsonl` });
  expect(texts).toEqual(["One", "1", "Two", "2"]);
  expect(calls.map(({ session, parent, usage }) => [session, parent, usage.inputTokens])).toEqual([
    [FORK, parent, 200],
  ]);
});

test("a subagent is a child session, named as the gateway names it", () => {
  const log = claudeLog(ROOT, { header: { isSidechain: true, agentId: "a1" } })
    .user("Look")
    .says("Found");
  expect(readLog(log.records, { path: "agent-a1.jsonl" }).calls).toMatchObject([
    { session: `${ROOT}:a1`, parent: ROOT },
  ]);
});

test("a subagent whose lines lie among the session's is kept apart from it", () => {
  const main = claudeLog(ROOT).user("Go").says("Done", { input: 900 });
  const side = claudeLog("side", { header: { isSidechain: true, sessionId: ROOT } })
    .user("Look")
    .says("Found", { input: 50 });
  const { calls } = readLog([main.records[0], ...side.records, ...main.records.slice(1)]);
  const inputs = Object.fromEntries(calls.map(({ session, usage }) => [session, usage.inputTokens]));
  expect(inputs).toEqual({ [ROOT]: 900, [`${ROOT}:side-0`]: 50 });
});

test("a side call's replay of the conversation adds nothing", () => {
  const log = claudeLog(ROOT, { header: { isSidechain: true, agentId: "acompact-9f" } })
    .user("One")
    .says("1");
  expect(readLog(log.records).events).toEqual([]);
});

test("a retried call and a reworded refusal give what the provider said", () => {
  const log = claudeLog().user("Go");
  log.add("system", { subtype: "api_error", error: { status: 529, error: { type: "overloaded_error" } } });
  log.add("assistant", {
    isApiErrorMessage: true,
    apiErrorStatus: 400,
    apiErrorParams: { server_message: "Content Exists Risk" },
    message: { content: "Start a new session." },
  });
  expect(readLog(log.records).calls.map(({ error }) => error)).toEqual([
    { status: 529, body: '{"type":"overloaded_error"}' },
    { status: 400, body: "Content Exists Risk" },
  ]);
});

test("a person's title outranks a generated one, and lines written again add nothing", () => {
  const log = claudeLog().user("One");
  log.records.push(
    { type: "custom-title", customTitle: "Mine" },
    { type: "ai-title", aiTitle: "Generated" },
    log.records[0],
  );
  expect(readLog(log.says("1").records).history).toMatchObject([
    { text: "One" },
    { text: "1", label: "Mine" },
  ]);
});

test("a log with no uuids is read in order, and one request's lines are one call", () => {
  const line = (type: string, fields: object) => ({
    type,
    sessionId: "s",
    timestamp: "2026-01-01",
    ...fields,
  });
  const reply = (id: string) =>
    line("assistant", { requestId: "r", message: { id, content: id, usage: { input_tokens: 500 } } });
  const { texts, inputs, problems } = readLog([
    line("user", { message: { content: "Go" } }),
    line("system", { subtype: "compact_boundary" }),
    line("user", { isCompactSummary: true, message: { content: "Summary" } }),
    reply("a"),
    reply("b"),
  ]);
  expect({ texts, inputs, problems }).toEqual({ texts: ["Summary", "a", "b"], inputs: [500], problems: [] });
});
