import { expect, test } from "vitest";
import { dshLog } from "@/test/session-files";
import { readLog } from "@/test/session-files/reading";

const pruned = (version: number) =>
  dshLog("s", { version }).user("Read it").calls("read", {}).result("A long result").prunes("Short");

test.each([0, 4])("a prune replaces the result in format %i", (version) => {
  const { history, events, calls } = readLog(pruned(version).records);
  expect(history.at(-1)).toMatchObject({ role: "tool", tool: "read", text: "Short" });
  expect(history).toHaveLength(3);
  expect(events.filter(({ type }) => type === "eviction")).toHaveLength(1);
  expect(calls[0].contextWindow).toBe(1_000_000);
});

test("a log that dsh has upgraded gives the same event ids", () => {
  const idsIn = (version: number) =>
    readLog(pruned(version).fails(400, "").compacts("S").says("Done").records).events.map(({ id }) => id);
  expect(idsIn(4)).toEqual(idsIn(0));
});

test("a span is replaced by position, though a summary's number is higher than what follows it", () => {
  const log = dshLog().user("One").user("Two").user("Three");
  const summarise = (text: string, start: number, end: number) =>
    log.add(
      "user/message",
      { id: text, content: text, source: { plugin: "compact" } },
      { op: "replace", start, end },
    );
  summarise("First", 1, 1);
  summarise("Second", 4, 2);
  expect(readLog(log.records).texts).toEqual(["Three", "Second"]);
});

test("a compaction still removes its span when a line of it was lost", () => {
  const { records } = dshLog().user("One").user("Two").compacts("S");
  expect(readLog(records.filter(({ seq }) => seq !== 1)).texts).toEqual(["S"]);
});

test.each([
  { version: 0, header: { seedLength: 4 } },
  { version: 4, header: { isSeeded: true } },
])("a fork counts no inherited call in format $version", ({ version, header }) => {
  const log = dshLog("child", { version, header: { ...header, parentSession: "root" } });
  log.user("One").says("1", { input: 100 }).add("session/end-seed", { inherited: true });
  const { inputs, texts, calls } = readLog(log.user("Two").says("2", { input: 200 }).records);
  expect({ inputs, texts, parent: calls[0].parent }).toEqual({
    inputs: [200],
    texts: ["One", "1", "Two", "2"],
    parent: "root",
  });
});

test("the prompt is recorded again only when it changes", () => {
  const log = dshLog();
  for (const system of ["Be brief", "Be brief", "Be kind"]) log.add("request/header", { header: { system } });
  const { events, history } = readLog(log.records);
  expect(events.map(({ type }) => type)).toEqual(["message", "eviction", "message"]);
  expect(history).toMatchObject([{ role: "system", text: "Be kind" }]);
});

test("an attachment weighs what its file does in base64", () => {
  const content = [{ type: "image", attachment: { attachmentId: "a", bytes: 3000 } }];
  const { history } = readLog(dshLog().add("user/message", { id: "m", content }, "append").records);
  expect(history).toMatchObject([{ text: "[image]", media: [4000] }]);
});

test("a fault of dsh's own is no failed call", () => {
  const reason = { kind: "error", error: { code: "UNKNOWN", message: "A plugin threw" } };
  expect(readLog(dshLog().user("Go").add("turn/end", { turn: 1, reason }).records).calls).toEqual([]);
});

test("times in seconds are read, and a time that is none names its line", () => {
  const { records } = dshLog("s", { start: Date.UTC(2026, 0) })
    .user("One")
    .user("Two");
  records[0].createdAt /= 1000;
  records[1].time /= 1000;
  records[2].time /= 1000;
  records[3].time = "noon";
  const { events, problems } = readLog(records);
  expect(events).toMatchObject([{ text: "One", at: Date.UTC(2026, 0) + 2000 }]);
  expect(problems).toEqual(["4: its time is not a date from 2000 to 2099"]);
});

test.each(["step/end", "turn/end"])("a measured call with no reply in the log counts at %s", (end) => {
  const log = dshLog().user("Go").says("Lost", { input: 700 });
  log.records.pop();
  log.add(end, { turn: 1 }).user("Again").fails(400, "");
  expect(readLog(log.records).inputs).toEqual([700, undefined]);
});
