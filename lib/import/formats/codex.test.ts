import { expect, test } from "vitest";
import { codexLog } from "@/test/session-files";
import { readLog } from "@/test/session-files/reading";

const message = (role: string, text: string) => ({
  type: "message",
  role,
  content: [{ type: "input_text", text }],
});
const withoutRecords = (records) => records.filter(({ type }) => type !== "token_usage_record");
const working = () =>
  codexLog().user("Go").calls("shell", {}, { input: 100 }).result("ok").says("Done", { input: 200 });

test("an older log's calls come from its running total, ahead of the results that they never saw", () => {
  const repeated = withoutRecords(working().records).flatMap((line) =>
    line.payload.type === "token_count" ? [line, line] : [line],
  );
  const { events, calls } = readLog(repeated);
  expect(events.map(({ role, usage }) => role ?? usage.inputTokens)).toEqual([
    "user",
    100,
    "assistant",
    "tool",
    200,
    "assistant",
  ]);
  expect(calls[0]).toMatchObject({ provider: "openai", model: "gpt-5", contextWindow: 258_400 });
});

test("a provider that reports no usage still has its calls accepted", () => {
  const lines = withoutRecords(working().records).filter(({ payload }) => payload.type !== "token_count");
  expect(readLog(lines).inputs).toEqual([undefined]);
});

test("a compaction's own call is a side call, and what it keeps is not sent again", () => {
  const log = working().add("response_item", message("assistant", "Summary"));
  log.records.at(-1).metadata = { compaction_output: true };
  log.add("token_usage_record", { usage: { input_tokens: 250 } });
  log.add("compacted", {
    message: "",
    replacement_history: [message("user", "Go"), { type: "compaction", encrypted_content: "gAAA" }],
  });
  const { calls, history, events } = readLog(log.records);
  expect(calls.map(({ side }) => side)).toEqual([undefined, undefined, true]);
  expect(history).toEqual([events[0], expect.objectContaining({ text: "[compaction]", summary: true })]);
});

test("an older compaction keeps the user's latest messages", () => {
  const log = codexLog()
    .user("x".repeat(80_000))
    .says("1")
    .user("Two")
    .says("2")
    .add("compacted", { message: "S" });
  expect(readLog(log.records).texts).toEqual(["Two", "S"]);
});

test("a rollback removes the latest turns", () => {
  const log = codexLog().user("One").says("1").user("Two").says("2").user("Three");
  log.add("event_msg", { type: "thread_rolled_back", num_turns: 2 });
  expect(readLog(log.records).texts).toEqual(["One", "1"]);
});

const CHILD = "019fa149-0000-7000-8000-000000000000";
const FORKED = { forked_from_id: "root" };
const SPAWNED = { source: { subagent: { thread_spawn: { parent_thread_id: "root" } } } };

test.each([
  { mark: "its turn ids", header: SPAWNED, turns: ["019fa148-0000-7000", "019fa14a-0000-7000"] },
  { mark: "the pause after the copy", header: FORKED, turns: [] },
  { mark: "its ordinals", header: { ...SPAWNED, subagent_history_start_ordinal: 9 }, turns: [] },
])("a child's own calls are told from its parent's by $mark", ({ header, turns }) => {
  const log = codexLog(CHILD, { header })
    .add("session_meta", { id: "root" })
    .user("One")
    .says("1", { input: 100 });
  for (const line of log.records) line.timestamp = log.records[0].timestamp;
  const lines = withoutRecords(log.user("Two").says("2", { input: 200 }).records);
  for (const [ordinal, line] of lines.entries()) line.ordinal = ordinal;
  for (const [at, { payload }] of lines.filter((line) => line.payload.type === "task_started").entries())
    payload.turn_id = turns[at];
  const { inputs, texts, calls } = readLog(lines);
  expect({ inputs, texts }).toEqual({ inputs: [200], texts: ["One", "1", "Two", "2"] });
  expect(calls[0]).toMatchObject({ session: CHILD, parent: "root" });
});

test("a subagent that copies nothing counts its first call", () => {
  const { records } = codexLog(CHILD, { header: SPAWNED }).user("Look").says("Found", { input: 300 });
  const atOnce = withoutRecords(records).map((line) => ({ ...line, timestamp: records[0].timestamp }));
  expect(readLog(atOnce).inputs).toEqual([300]);
});

test("the first logs, of bare items, are read", () => {
  const { history } = readLog([
    { id: "s", timestamp: "2025-08-01T10:00:00Z", instructions: null },
    { record_type: "state" },
    message("user", "<environment_context>/app</environment_context>"),
    { type: "function_call", name: "shell", call_id: "c", arguments: "{}" },
    { type: "function_call_output", call_id: "c", output: { content: "ok", success: true } },
    { type: "ghost_snapshot" },
  ]);
  expect(history).toMatchObject([
    { role: "system" },
    { tool: "shell" },
    { role: "tool", tool: "shell", text: "ok" },
  ]);
});

test("a call counts once, whichever statement of its usage comes first and however full each is", () => {
  const usage = { input_tokens: 100, output_tokens: 5 };
  const record = ["token_usage_record", { usage: { ...usage, reasoning_output_tokens: 2 } }];
  const total = (input_tokens: number) => [
    "event_msg",
    { type: "token_count", info: { last_token_usage: usage, total_token_usage: { input_tokens } } },
  ];
  const log = codexLog();
  for (const statements of [
    [total(100), record],
    [total(200), record],
    [record, total(300)],
  ]) {
    log.user("Go").add("response_item", message("assistant", "Done"));
    for (const [type, payload] of statements) log.add(type, payload);
  }
  expect(readLog(log.records).inputs).toEqual([100, 100, 100]);
});

test("each turn that fails is a refusal of its own", () => {
  expect(readLog(codexLog().user("Go").fails(400, "{}").fails(400, "{}").records).calls).toHaveLength(2);
});
