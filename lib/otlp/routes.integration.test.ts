import { gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/contract/limits";
import { chat, exportOf, SpanMaker } from "@/test/otlp";
import { otlpAgent } from "@/test/otlp-agent";
import { serverForFile } from "@/test/server";
import { typeOf } from "./wire/messages";

const server = serverForFile({ eventsPerSecond: 10 });
const PROTOBUF = { "content-type": "application/x-protobuf" };
const GZIP = { "content-encoding": "gzip" };
const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());
/** A short length-delimited field, written without the schema under test. */
const field = (number, ...bytes) => [(number << 3) | 2, bytes.length, ...bytes];

test("an empty request succeeds, with an empty reply in its own encoding", async () => {
  const { post } = await otlpAgent(server);
  const [binary, json] = [
    await post("", PROTOBUF),
    await post("{}", { "content-type": "Application/JSON; charset=utf-8" }),
  ];
  expect([binary.status, binary.headers.get("content-type"), await binary.text()]).toEqual([
    200,
    "application/x-protobuf",
    "",
  ]);
  expect([json.status, json.headers.get("content-type"), await json.text()]).toEqual([
    200,
    "application/json",
    "{}",
  ]);
});

test.each([
  [401, /unknown or has been revoked/, "{}", { authorization: "Bearer wrong" }],
  [400, /not valid JSON/, "{", {}],
  [400, /expected an object/, "[]", {}],
  [400, /resourceSpans: must be a list/, '{"resourceSpans": 1}', {}],
  [400, /could not be read/, "{}", GZIP],
  [413, /32 MiB/, gzipSync(Buffer.alloc(LIMITS.batchBytes + 1, " ")), GZIP],
  [415, /Content-Type/, "{}", { "content-type": "text/plain" }],
  [415, /Content-Encoding/, "{}", { "content-encoding": "br" }],
])("a failure is a Status: %i %s", async (status, message, body, headers) => {
  const response = await (await otlpAgent(server)).post(body, headers);
  expect(response.status).toBe(status);
  expect(await response.json()).toEqual({
    code: expect.any(Number),
    message: expect.stringMatching(message),
  });
});

test("a protobuf request gets its failure and its partial success in protobuf", async () => {
  const { post } = await otlpAgent(server);
  const failed = await post(Uint8Array.of(10, 200), PROTOBUF);
  expect([failed.status, failed.headers.get("content-type")]).toEqual([400, "application/x-protobuf"]);
  const status = await bytesOf(failed);
  expect([...status.subarray(0, 3)]).toEqual([8, 3, 18]);
  expect(status.toString()).toContain("Not valid OTLP protobuf");

  const partial = await post(Uint8Array.from(field(1, ...field(2, ...field(2), ...field(2, 255)))), PROTOBUF);
  const { partialSuccess } = typeOf("Reply").decode(await bytesOf(partial));
  expect([partial.status, Number(partialSuccess.rejected)]).toEqual([200, 2]);
  expect(partialSuccess.errorMessage).toContain("needs a traceId");
});

test("bad spans are counted and explained, and the rest are kept", async () => {
  const { post, named, view } = await otlpAgent(server);
  const trace = new SpanMaker();
  const span = (fields, more = {}) => trace.span({ ...named, ...chat(10), ...more }, fields);
  const spans = [
    span({ traceId: trace.traceId.toUpperCase(), futureField: { a: 1 }, events: null }),
    span({ spanId: "AAAAAAAAAAE=" }),
    span({ startTimeUnixNano: 1_800_000_000_000, endTimeUnixNano: 1_800_000_000_000 }),
    span({}, { "session.id": "a\nb" }),
  ];
  const { partialSuccess } = await (await post(exportOf(spans))).json();
  expect(partialSuccess.rejectedSpans).toBe("3");
  expect(partialSuccess.errorMessage).toMatch(/spanId: must be 8 bytes.*nanoseconds.*session: must not hold/);
  expect(await view.requests()).toHaveLength(1);
});

test("a viewer's key is refused, and a key over its rate is told when to retry", async () => {
  const { post } = await otlpAgent(server);
  const viewer = { authorization: `Bearer ${(await server.key("viewer")).key}` };
  expect((await post("{}", viewer)).status).toBe(403);
  const response = await post(exportOf(Array.from({ length: 101 }, () => new SpanMaker().root())));
  expect(response.status).toBe(429);
  expect(Number(response.headers.get("retry-after"))).toBeGreaterThan(0);
});

test("a database that goes away in mid-request gives a 503, and the resend is stored once", async () => {
  const { post, send, named, view } = await otlpAgent(server);
  const trace = new SpanMaker();
  await send(trace.span(chat(10)));
  const spans = [trace.span(chat(20)), trace.root(named)];
  const run = (statement) => server.runtime.db.execute(sql.raw(statement));
  await run(`create function go_away() returns trigger language plpgsql
    as $$ begin raise 'shutting down' using errcode = '57P03'; end $$`);
  await run("create trigger away before insert on events execute function go_away()");
  const response = await post(exportOf(spans)).finally(() => run("drop function go_away cascade"));
  expect([response.status, response.headers.get("retry-after")]).toEqual([503, "2"]);
  expect(await response.json()).toMatchObject({ code: 14 });

  await send(...spans);
  expect(await view.requests()).toMatchObject([{ tokens: 10 }, { tokens: 20 }]);
});

test("logs and metrics are declined in a way that is not retried", async () => {
  const { post } = await otlpAgent(server);
  const logs = await post({ resourceLogs: [{ scopeLogs: [{ logRecords: [{}, {}] }] }] }, {}, "/v1/logs");
  expect(await logs.json()).toEqual({
    partialSuccess: {
      rejectedLogRecords: "2",
      errorMessage: expect.stringContaining("OTEL_LOGS_EXPORTER=none"),
    },
  });
  const histogram = field(9, ...field(1), ...field(1), ...field(1));
  const body = Uint8Array.from(field(1, ...field(2, ...field(2, ...histogram))));
  const metrics = await post(body, PROTOBUF, "/v1/metrics");
  expect(Number(typeOf("Reply").decode(await bytesOf(metrics)).partialSuccess.rejected)).toBe(3);
});
