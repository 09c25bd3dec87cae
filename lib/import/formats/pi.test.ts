import { expect, test } from "vitest";
import { piLog } from "@/test/session-files";
import { readLog } from "@/test/session-files/reading";

const summaryOf = (text: string) => expect.stringContaining(`<summary>\n${text}`);

test("a compaction keeps the entries from the one that it names, but no earlier summary", () => {
  const log = piLog().user("One").says("1").user("Two");
  const kept = log.leaf;
  log.says("2").compacts("First summary", kept).user("Three").compacts("Second summary", kept);
  expect(readLog(log.records).texts).toEqual(["Two", "2", "Three", summaryOf("Second summary")]);
});

test("the call that wrote a summary is a side call", () => {
  const log = piLog().user("One").says("1");
  log.add("compaction", { summary: "S", firstKeptEntryId: log.leaf, usage: { input: 90, output: 9 } });
  expect(readLog(log.records).calls[1]).toMatchObject({
    side: true,
    model: "deepseek-chat",
    usage: { inputTokens: 90 },
  });
});

test("leaving a branch removes it, and coming back restores its weight, from before its compaction too", () => {
  const log = piLog().user("Start").says("Ready");
  const fork = log.leaf;
  const first = log.user("Plan A").says("A done").leaf;
  log.leaf = fork;
  log.user("Plan B");
  expect(readLog(log.records).texts).toEqual(["Start", "Ready", "Plan B"]);

  log.compacts("B was tried").leaf = first;
  const { history } = readLog(log.user("More A").records);
  expect(history.map(({ chars }) => chars).sort()).toEqual([5, 5, 6, 6, 6]);
});

test("an edit hides or replaces its target, and goes when its target is compacted", () => {
  const log = piLog().user("Secret");
  const secret = log.leaf;
  const result = log.calls("read", {}).result("A long result").leaf;
  const later = log.user("Next").leaf;
  log.add("context_edit", { targetId: secret, replacement: null });
  log.add("context_edit", { targetId: result, replacement: { content: "Short" } });
  expect(readLog(log.records).history).toMatchObject([
    { tool: "read" },
    { text: "Next" },
    { role: "tool", tool: "read", text: "Short" },
  ]);
  expect(readLog(log.compacts("S", later).records).texts).toEqual(["Next", summaryOf("S")]);
});

test("a fork holds its parent's messages, and counts only its own calls", () => {
  const parent = piLog("p", { start: Date.UTC(2026, 0) })
    .user("One")
    .says("1", { input: 100 });
  const header = { parentSession: "C:\\pi\\2026-01-01T00-00-01-000Z_my_parent.jsonl" };
  const fork = piLog("f", { start: Date.UTC(2026, 1), header });
  const copied = parent.records
    .slice(1)
    .map((entry) => ({ ...entry, id: `p${entry.id}`, parentId: undefined }));
  fork.records.push(...copied);
  fork.leaf = copied.at(-1).id;
  const { inputs, texts, events } = readLog(fork.user("Two").says("2", { input: 200 }).records);
  expect({ inputs, texts }).toEqual({ inputs: [200], texts: ["One", "1", "Two", "2"] });
  expect(events[0]).toMatchObject({ session: "f", parent: "my_parent" });
});

test("version 1 names the first kept entry by its position", () => {
  const log = piLog()
    .user("One")
    .says("1")
    .user("Two")
    .add("compaction", { summary: "S", firstKeptEntryIndex: 3 });
  const [header, ...entries] = log.records;
  const { texts } = readLog([header, ...entries.map(({ id: _id, parentId: _parent, ...entry }) => entry)]);
  expect(texts).toEqual(["Two", summaryOf("S")]);
});

test("what pi does not send weighs nothing, and an image is its size", () => {
  const log = piLog();
  const say = (message: object) => log.add("message", { message });
  say({ role: "user", content: [{ type: "image", mimeType: "image/png", data: "A".repeat(9000) }] });
  say({ role: "assistant", stopReason: "aborted", content: [{ type: "text", text: "Half a" }] });
  say({ role: "bashExecution", command: "env", output: "KEY=1", excludeFromContext: true });
  log.add("session_info", { name: "Rates" });
  say({ role: "bashExecution", command: "false", exitCode: 1 });
  const { history, calls } = readLog(log.records);
  expect(calls).toEqual([]);
  expect(history).toMatchObject([
    { text: "[image]", media: [expect.closeTo(9050, -2)] },
    { text: "Ran `false`\n(no output)\n\nCommand exited with code 1", label: "Rates" },
  ]);
});

test("a compaction removes even the messages of entries too old to return to", () => {
  const log = piLog().user("Oldest");
  for (let count = 0; count < 100_000; count++) log.add("label", {});
  const kept = log.user("Recent").leaf;
  log.says("Noted").compacts("Summary", kept);
  expect(readLog(log.records).texts).toEqual(["Recent", "Noted", summaryOf("Summary")]);
}, 60_000);
