import { loadavg } from "node:os";
import { typeOf } from "@/lib/otlp/wire/messages";
import type { Json } from "@/lib/protocols/json";
import { type Served, serveBuilt } from "@/test/built";
import { chat, exportOf, hex, SpanMaker, says } from "@/test/otlp";
import { measure, type Options, printTable } from "./harness";

const CALLS_PER_TRACE = 10;
const MESSAGE_CHARS = 500;
const SENDERS = 2;

const CASES = [
  { name: "Tokens only", content: false, waits: false, tracesEach: 50 },
  { name: "With messages", content: true, waits: false, tracesEach: 10 },
  { name: "With messages, children first", content: true, waits: true, tracesEach: 10 },
];

const ENCODINGS: Record<string, (spans: Json[]) => string | Uint8Array<ArrayBuffer>> = {
  "application/json": (spans) => JSON.stringify(exportOf(spans)),
  "application/x-protobuf"(spans) {
    const encoded = spans.map((span) => {
      const ids = ["traceId", "spanId", "parentSpanId"].map((id) => [
        id,
        Buffer.from(String(span[id]), "hex"),
      ]);
      return typeOf("Span")
        .encode({ ...span, ...Object.fromEntries(ids) })
        .finish();
    });
    return Uint8Array.from(typeOf("Traces").encode(exportOf(encoded)).finish());
  },
};

/** A conversation whose every call resends the history, under a root that names the session. */
function conversation(content: boolean): { session: string; calls: Json[]; root: Json } {
  const [trace, session] = [new SpanMaker(), hex(8)];
  const history: Json[] = [];
  const calls = Array.from({ length: CALLS_PER_TRACE }, (_, turn) => {
    history.push(says("user", hex(MESSAGE_CHARS / 2)));
    const reply = says("assistant", hex(MESSAGE_CHARS / 2));
    const span = trace.span(content ? chat(turn + 1, history, reply) : chat(turn + 1));
    history.push(reply);
    return span;
  });
  return { session, calls, root: trace.root({ "session.id": session }) };
}

async function timeCase(
  { url, adminKey, admin }: Served,
  { content, waits, tracesEach }: (typeof CASES)[number],
  type: string,
  batches: number,
): Promise<number> {
  const groups = Array.from({ length: batches }, () =>
    Array.from({ length: tracesEach }, () => conversation(content)),
  );
  const requests = groups.map((group) => {
    const [calls, roots] = [group.flatMap((one) => one.calls), group.map((one) => one.root)];
    return (waits ? [calls, roots] : [[...calls, ...roots]]).map((spans) => ENCODINGS[type]?.(spans));
  });
  const headers = { authorization: `Bearer ${adminKey}`, "content-type": type };
  const { perSecond } = await measure(batches, SENDERS, async (index) => {
    for (const body of requests[index] ?? []) {
      const reply = await (await fetch(`${url}/v1/traces`, { method: "POST", headers, body })).text();
      if (reply !== "" && reply !== "{}") throw new Error(`Spans were refused: ${reply}`);
    }
  });
  const { items } = await admin("GET /sessions", { query: { externalId: groups.at(-1)?.at(-1)?.session } });
  if (items[0]?.weight.tokens !== CALLS_PER_TRACE)
    throw new Error("The last session was not recorded whole.");
  return perSecond * tracesEach * CALLS_PER_TRACE;
}

export async function benchOtlp({ short }: Options): Promise<void> {
  const server = await serveBuilt();
  try {
    const rows = [];
    for (const one of CASES) {
      const row: Record<string, string | number> = { Spans: one.name };
      for (const type of Object.keys(ENCODINGS))
        row[type] = await timeCase(server, one, type, short ? 4 : 20);
      rows.push(row);
    }
    printTable(`OTLP, model calls a second (load average ${loadavg()[0]?.toFixed(1)})`, rows);
  } finally {
    await server.close();
  }
}
