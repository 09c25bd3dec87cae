import { expect, onTestFinished, test } from "vitest";
import { traces } from "@/db/schema";
import { HOUR, MINUTE } from "@/lib/runtime/time";
import { calls, chat, exportOf, hex, keyValues, returns, SpanMaker, says, toolRun } from "@/test/otlp";
import { otlpAgent } from "@/test/otlp-agent";
import { CONTENT_RISK } from "@/test/reporter";
import { eventually } from "@/test/sdk-agent";
import { serverForFile } from "@/test/server";
import { sweepTraces } from "./sweep";

const server = serverForFile();
const start = async (role?) => ({ ...(await otlpAgent(server, role)), trace: new SpanMaker() });
const tokensOf = async (view) => (await view.requests()).map(({ tokens }) => tokens);
const [hello, hi, more, sure] = [
  says("user", "Hello there"),
  says("assistant", "Hi"),
  says("user", "More?"),
  says("assistant", "Sure"),
];
const refused = {
  status: { code: 2 },
  events: [
    {
      name: "exception",
      attributes: keyValues({ "exception.message": `Error code: 400 - ${CONTENT_RISK.body}` }),
    },
  ],
};

test("incident A is diagnosed from spans alone", async () => {
  const { trace, named, view, send } = await start();
  const search = "港口新闻 ".repeat(30_000);
  await send(trace.span(chat(33_123, [hello], calls("c1"))), trace.span(toolRun("c1", search)));
  const history = [hello, calls("c1"), returns("c1", search)];
  await send(...[1, 2, 3].map(() => trace.span(chat(0, history), refused)));
  await send(trace.root({ ...named, "gen_ai.operation.name": "invoke_agent" }, refused));

  expect(await view.session()).toMatchObject({
    health: "poisoned",
    weight: { tokens: 33_123, chars: 150_022 },
    lastError: { class: "content_rejected", status: 400, body: CONTENT_RISK.body, repeats: 3 },
  });
  expect(await view.incident("poisoned")).toBeDefined();
  expect((await view.messages()).at(-1)).toMatchObject({ tool: "lookup", text: search, suspect: true });
});

test("children wait across a restart, and take their parent's names", async () => {
  const { trace, named, view, send } = await start();
  const step = hex(8);
  await send(trace.span(chat(10, [hello], hi), { parentSpanId: step }));
  await server.restart();
  server.travel(10 * MINUTE);
  await sweepTraces(server.runtime);
  await send(trace.span({}, { spanId: step }));
  const names = { "sessionward.channel": "feishu", "user.id": "u-7", "sessionward.label": "Booking" };
  await send(trace.root({ ...named, ...names, "gen_ai.usage.input_tokens": 10 }));

  expect(await view.session()).toMatchObject({ channel: "feishu", subject: "u-7", label: "Booking" });
  expect(await view.said()).toEqual(["user: Hello there", "assistant: Hi"]);
  expect(await tokensOf(view)).toEqual([10]);
  expect(await server.tablesHolding("Hello there")).toEqual(["events"]);
});

test("spans that are sent at once, one a request and twice each, give each call once", async () => {
  const { trace, named, view, send } = await start();
  const spans = [
    trace.span(chat(10, [hello], hi)),
    trace.span(chat(20, [hello, hi, more], sure)),
    trace.root(named),
  ];
  await Promise.all([...spans, ...spans].toReversed().map((span) => send(span)));
  expect(await tokensOf(view)).toEqual([10, 20]);
  expect(await view.said()).toEqual(["user: Hello there", "assistant: Hi", "user: More?", "assistant: Sure"]);
});

test("a trace that names no session is its own: when its root arrives, or else after the wait", async () => {
  const { trace, viewOf, send } = await start();
  const rootless = new SpanMaker();
  await send(trace.span(chat(10)), trace.root(), rootless.span(chat(20, [hello], hi)));
  expect((await viewOf(trace.traceId).session()).weight).toMatchObject({ tokens: 10, chars: null });
  expect(await viewOf(rootless.traceId).lineage()).toEqual([]);

  server.travel(15 * MINUTE);
  await sweepTraces(server.runtime);
  await eventually(async () => expect(await viewOf(rootless.traceId).lineage()).toHaveLength(1));
  expect(await viewOf(rootless.traceId).said()).toHaveLength(2);
  await send(rootless.span(chat(30)));
  expect(await tokensOf(viewOf(rootless.traceId))).toEqual([20, 30]);
});

test("a trace that holds too much waits no longer", async () => {
  const { trace, viewOf, send } = await start();
  await send(trace.span(chat(10)));
  await server.runtime.db.update(traces).set({ waitingChars: 33_000_000 });
  await send(trace.span(chat(20)));
  expect(await tokensOf(viewOf(trace.traceId))).toEqual([10, 20]);
});

test("a resend adds nothing even after its trace is forgotten", async () => {
  const { trace, named, view, send } = await start();
  const span = trace.span({ ...named, ...chat(10, [hello], hi) });
  await send(span);
  server.travel(2 * HOUR);
  await sweepTraces(server.runtime);
  await eventually(async () => expect(await server.runtime.db.$count(traces)).toBe(0));
  await send(span);
  expect(await view.messages()).toMatchObject([{ removedAt: null }, { removedAt: null }]);
  expect(await tokensOf(view)).toEqual([10]);
});

test("one trace may serve several sessions, and never another agent's", async () => {
  const [{ trace, viewOf, send }, other] = [await start(), await start()];
  const [a, b] = [hex(8), hex(8)];
  await send(trace.span(chat(1), { parentSpanId: a }), trace.span({ "session.id": a }, { spanId: a }));
  await send(trace.span(chat(2), { parentSpanId: b }));
  await other.send(trace.span(other.named, { spanId: b }));
  await send(trace.span({ "session.id": b }, { spanId: b }));
  expect([await tokensOf(viewOf(a)), await tokensOf(viewOf(b))]).toEqual([[1], [2]]);
});

test.each([
  ["together", [[0, 1]]],
  ["inner first", [[0], [1]]],
  ["outer first", [[1], [0]]],
])("a framework's span around a client's is one call with its messages: %s", async (_, requests) => {
  const { trace, named, view, send } = await start();
  const outer = trace.span({ ...named, ...chat(10, [hello], hi) });
  const inner = { ...outer, spanId: hex(8), parentSpanId: outer.spanId, attributes: keyValues(chat(10)) };
  for (const indexes of requests) await send(...indexes.map((index) => [inner, outer][index]));
  expect(await tokensOf(view)).toEqual([10]);
  expect(await view.said()).toEqual(["user: Hello there", "assistant: Hi"]);
});

test("two instrumentations side by side are one call, and a client without usage gets its framework's", async () => {
  const { trace, named, view, send } = await start();
  const twin = { ...named, ...chat(10), "gen_ai.response.id": "chatcmpl-1" };
  const outer = trace.span({ ...named, ...chat(20) });
  await send(trace.span(chat(undefined), { parentSpanId: outer.spanId }), outer);
  await send(trace.span(twin), trace.span(twin));
  expect(await tokensOf(view)).toEqual([20, 10]);
});

test("tools weigh at once, and are not doubled whatever their order or their JSON's spacing", async () => {
  const { trace, named, view, send } = await start();
  const asked = [hello, calls("c1", "c2")];
  await send(trace.span({ ...named, ...chat(10, [hello], asked[1]) }));
  await send(trace.span(toolRun("c2", '{"b": 1, "a": 2}')), trace.span(toolRun("c1", "one")));
  expect((await view.session()).weight.chars).toBe(11 + 22 + 16 + 3);
  const history = [...asked, returns("c1", "one"), returns("c2", { a: 2, b: 1 })];
  await send(trace.span(chat(20, history, hi)), trace.span(chat(30, [...history, hi, more], sure)));
  await send(trace.span(toolRun("c1", "one")));
  expect((await view.messages()).map(({ role, removedAt }) => removedAt ?? role).join(" ")).toBe(
    "user assistant assistant tool tool assistant user assistant",
  );
});

test("a history that shrinks is followed, and a title or a call inside a tool leaves it alone", async () => {
  const { trace, named, view, send } = await start();
  const system = says("system", "You book freight.");
  const tool = hex(8);
  await send(
    trace.span(chat(10, [system, hello], hi)),
    trace.span(chat(20, [system, hello, hi, more], sure)),
    trace.span(chat(15, [system, more, sure, says("user", "Bye")])),
    trace.span(chat(3, [says("system", "Write a title."), says("user", "About freight")], hi)),
    trace.span(chat(4, [says("user", "Summarise"), hi, more]), { parentSpanId: tool }),
    trace.span(toolRun("c9", "A page"), { spanId: tool }),
    trace.root(named),
  );
  expect((await view.session()).weight).toMatchObject({ chars: 12, tokens: 15 });
  const removed = (await view.messages()).filter(({ removedAt }) => removedAt);
  expect(removed.map(({ text }) => text)).toEqual(["Hello there", "Hi"]);
  expect(await tokensOf(view)).toEqual([10, 20, 15, 3, 4]);
});

test("a purge reaches the text that waits, spares other traces', and a new history starts anew", async () => {
  const { trace, named, view, viewOf, send } = await start();
  const secret = says("user", "zqxj secret");
  await send(trace.span({ ...named, ...chat(10, [secret], hi) }));
  const [waiting, other, late] = [new SpanMaker(), new SpanMaker(), new SpanMaker()];
  const error = { status: { code: 2, message: "zqxj error" } };
  const labelled = { "sessionward.label": "zqxj label" };
  await send(waiting.span({ ...labelled, ...chat(0, [secret, hi, says("user", "zqxj new")]) }, error));
  await send(other.span(chat(5, [says("user", "Unrelated")])));
  expect(await server.tablesHolding("zqxj")).toEqual(["events", "waiting_texts"]);

  await view.act("purge", { confirm: view.externalId });
  expect(await server.tablesHolding("zqxj")).toEqual([]);
  await send(late.span(chat(20, [secret, hi, more])));
  expect(await server.tablesHolding("zqxj")).toEqual([]);
  await send(waiting.root(named), late.root(named), other.root());
  expect(await server.tablesHolding("zqxj")).toEqual([]);
  expect(await viewOf(other.traceId).said()).toEqual(["user: Unrelated"]);

  await send(trace.span({ ...named, ...chat(5, [hello], hi) }));
  expect(await view.session()).toMatchObject({ status: "active", generation: 2 });
  expect(await view.said()).toEqual(["user: Hello there", "assistant: Hi"]);
});

test("under metadata capture no text waits, and the session is still weighed and diagnosed", async () => {
  const setCapture = (capture) =>
    server.admin("PUT /policies/:channel", { params: { channel: "private" }, body: { capture } });
  await setCapture("metadata");
  onTestFinished(() => setCapture("full"));
  const { trace, named, view, send } = await start();
  const secret = says("user", "wvkq secret");
  const error = { status: { code: 2, message: "400 Content Exists Risk wvkq" } };
  await send(trace.span(chat(10, [secret], hi)), trace.span(chat(0, [secret, hi, more]), error));
  expect(await server.tablesHolding("wvkq")).toEqual([]);
  await send(trace.root({ ...named, "sessionward.channel": "private" }));
  expect(await server.tablesHolding("wvkq")).toEqual([]);
  expect(await view.session()).toMatchObject({ health: "poisoned", weight: { chars: 18, tokens: 10 } });
  expect((await view.messages()).map(({ chars }) => chars)).toEqual([11, 2, 5]);
});

test("an admin key names any agent, and an agent key only its own", async () => {
  const [admin, bound] = [await start("admin"), await start()];
  const body = exportOf([admin.trace.root({ ...admin.named, ...chat(10) })], {
    "sessionward.agent": "freight",
  });
  expect(await (await bound.post(body)).json()).toEqual({
    partialSuccess: { rejectedSpans: "1", errorMessage: expect.stringContaining(bound.name) },
  });
  await admin.post(body);
  expect(await admin.view.lineage()).toMatchObject([{ agent: "freight" }]);
});

test("a title that is asked for with no system prompt leaves the history alone", async () => {
  const { trace, named, view, send } = await start();
  const call = (...given) => trace.span({ ...named, ...chat(...given) });
  await send(call(900, [says("system", "You book freight."), hello], hi));
  await send(call(9, [says("user", "Write a title for: Hello there")], sure));
  expect((await view.session()).weight).toMatchObject({ tokens: 900, chars: 13 });
});

test("a framework's tokens count when its client's span, which had none, was exported before it", async () => {
  const { trace, named, view, send } = await start();
  const outer = trace.span({ ...named, ...chat(20, [hello], hi) });
  const attributes = keyValues({ ...named, ...chat(undefined, [hello], hi) });
  await send({ ...outer, spanId: hex(8), parentSpanId: outer.spanId, attributes });
  await send(outer);
  expect((await view.session()).weight.tokens).toBe(20);
  expect(await view.said()).toEqual(["user: Hello there", "assistant: Hi"]);
});

test("after a purge, a retry's error and label do not bring the text back", async () => {
  const { trace, named, view, send } = await start();
  const secret = says("user", "jxqw secret");
  await send(trace.span({ ...named, ...chat(10, [secret], hi) }));
  await view.act("purge", { confirm: view.externalId });
  const quoted = { status: { code: 2, message: "400 Refused: jxqw secret" } };
  await send(new SpanMaker().span({ "sessionward.label": "jxqw", ...chat(0, [secret]) }, quoted));
  expect(await server.tablesHolding("jxqw")).toEqual([]);
});
