import { expect, test } from "vitest";
import { MINUTE } from "@/lib/runtime/time";
import { chat, hex, SpanMaker, says } from "@/test/otlp";
import { otlpAgent } from "@/test/otlp-agent";
import { eventually } from "@/test/sdk-agent";
import { serverForFile } from "@/test/server";
import { sweepTraces } from "./sweep";

const server = serverForFile();

/** A worker whose root span stays open. Each turn's span names its session, and ends after its call. */
async function startWorker() {
  const agent = await otlpAgent(server);
  const trace = new SpanMaker();
  function turn(tokens, text = `Question ${tokens}`) {
    const [spanId, session] = [hex(8), hex(8)];
    const call = trace.span(chat(tokens, [says("user", text)]), { parentSpanId: spanId });
    return { call, end: trace.span({ "session.id": session }, { spanId }), session, spanId };
  }
  const tokensIn = async (id) => (await agent.viewOf(id).requests()).map(({ tokens }) => tokens);
  const expectTokens = (id, tokens) => eventually(async () => expect(await tokensIn(id)).toEqual(tokens));
  return { ...agent, trace, turn, expectTokens };
}

async function wait(minutes) {
  server.travel(minutes * MINUTE);
  await sweepTraces(server.runtime);
}

test("one call that never got an id does not stop later turns from waiting for theirs", async () => {
  const { trace, turn, send, expectTokens } = await startWorker();
  await send(trace.span(chat(1)));
  await wait(15);
  await expectTokens(trace.traceId, [1]);
  const [a, b] = [turn(2), turn(3)];
  for (const span of [a.call, a.end, b.call, b.end]) await send(span);
  await expectTokens(a.session, [2]);
  await expectTokens(b.session, [3]);
});

test("where turns overlap, each call has its own wait, and its text waits no longer than it does", async () => {
  const { turn, send, expectTokens } = await startWorker();
  const [a, b] = [turn(1, "kqzv first"), turn(2)];
  await send(a.call);
  await wait(10);
  await send(b.call);
  await send(a.end);
  expect(await server.tablesHolding("kqzv")).toEqual(["events"]);
  await wait(10);
  await send(b.end);
  await expectTokens(a.session, [1]);
  await expectTokens(b.session, [2]);
});

test("a turn that made no call, or whose call has the id, lends it to no other turn", async () => {
  const { trace, turn, send, expectTokens } = await startWorker();
  const [a, b, c] = [turn(1), turn(2), turn(3)];
  await send(a.end, b.call);
  await send(b.end);
  await expectTokens(b.session, [2]);

  const other = new SpanMaker();
  await send(other.span({ "session.id": a.session, ...chat(1) }), { ...c.call, traceId: other.traceId });
  await send({ ...c.end, traceId: other.traceId }, trace.root());
  await expectTokens(c.session, [3]);
});

test("among several sessions, a call with no id joins none of them, nor another turn's", async () => {
  const { trace, turn, send, expectTokens } = await startWorker();
  const [a, b, c, d] = [turn(1), turn(2), turn(3), turn(4)];
  await send(a.call, a.end, b.call, b.end, c.call, d.call);
  await wait(15);
  await expectTokens(`${trace.traceId}-${c.spanId}`, [3]);
  await expectTokens(`${trace.traceId}-${d.spanId}`, [4]);
  await send(trace.span(chat(5)), trace.root());
  await expectTokens(trace.traceId, [5]);
  await expectTokens(b.session, [2]);
});

test("two users with no id of their own are two sessions", async () => {
  const { trace, name, named, id, send, expectTokens } = await startWorker();
  const call = (user, tokens, more = {}) => trace.span({ "user.id": user, ...chat(tokens), ...more });
  await send(call("bo", 2), call("ann", 1, named), call("cy", 3), call("bo", 4), trace.root());
  await expectTokens(id, [1]);
  const { items } = await server.admin("GET /sessions", { query: { agent: name } });
  expect(items.map(({ subject }) => subject).sort()).toEqual(["ann", "bo", "cy"]);
});
