import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { OpenAIInstrumentation } from "@arizeai/openinference-instrumentation-openai";
import { context } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { generateText, jsonSchema, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { PROVIDER_KEY } from "@/test/chat-app";
import { gatewayForFile } from "@/test/gateway";
import { otlpAgent } from "@/test/otlp-agent";
import { CONTENT_RISK } from "@/test/reporter";
import { eventually } from "@/test/sdk-agent";

const { shared } = gatewayForFile();
const openInference = new OpenAIInstrumentation();

beforeAll(() => {
  new NodeTracerProvider().register();
  openInference.manuallyInstrument(OpenAI);
});
afterAll(() => context.disable());

const EXPORTERS = { protobuf: ProtobufExporter, JSON: JsonExporter };

async function traced(encoding = "protobuf", compression = "none") {
  const agent = await otlpAgent(shared.server);
  // As the manual has it.
  vi.stubEnv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", `${shared.server.url}/v1/traces`);
  vi.stubEnv("OTEL_EXPORTER_OTLP_TRACES_HEADERS", `Authorization=Bearer%20${agent.key}`);
  const exporter = new EXPORTERS[encoding]({ compression, timeoutMillis: 50_000 });
  const spanProcessors = [new BatchSpanProcessor(exporter, { scheduledDelayMillis: 60_000 })];
  const tracing = new NodeTracerProvider({ spanProcessors });
  openInference.setTracerProvider(tracing);
  onTestFinished(() => tracing.shutdown());
  return { ...agent, tracer: tracing.getTracer("test"), flush: () => tracing.forceFlush() };
}

const gpt = () => createOpenAI({ baseURL: `${shared.provider.url}/v1`, apiKey: PROVIDER_KEY }).chat("gpt-4o");
const claude = () =>
  createAnthropic({ baseURL: `${shared.provider.url}/v1`, apiKey: PROVIDER_KEY })("claude-sonnet-4-5");
const client = () =>
  new OpenAI({ baseURL: `${shared.provider.url}/v1`, apiKey: PROVIDER_KEY, maxRetries: 0 });
const lookup = (result) =>
  tool({ inputSchema: jsonSchema({ type: "object", properties: {} }), execute: async () => result });

test.each([
  ["protobuf", "none", gpt, generateText, "Berth 7 🚢"],
  ["protobuf", "gzip", claude, streamText, { berth: 7 }],
  ["JSON", "none", gpt, streamText, "Berth 7 🚢"],
  ["JSON", "gzip", claude, generateText, { berth: 7 }],
])(
  "the ai package's spans arrive as %s, compression %s",
  async (encoding, compression, model, run, result) => {
    const { id, view, tracer, flush } = await traced(encoding, compression);
    const messages = [];
    const steps = [];
    for (const content of ["Look up the berth.", "ok"]) {
      messages.push({ role: "user", content });
      const metadata = { sessionId: id, userId: "u-1", "sessionward.channel": "Feishu" };
      const turn = await run({
        model: model(),
        system: "Be brief.",
        messages,
        tools: { lookup: lookup(result) },
        stopWhen: stepCountIs(3),
        experimental_telemetry: { isEnabled: true, tracer, metadata },
      });
      await turn.consumeStream?.();
      messages.push(...(await turn.response).messages);
      steps.push(...(await turn.steps));
      await flush();
    }

    const tokens = steps.map(({ usage }) => usage.inputTokens);
    // A stream's last spans end just after it does.
    await eventually(async () => {
      await flush();
      expect((await view.requests()).map((request) => request.tokens)).toEqual(tokens);
    });
    const text = typeof result === "string" ? result : JSON.stringify(result);
    expect(await view.said()).toEqual([
      expect.stringMatching(/^system: .*"lookup"/),
      "system: Be brief.",
      "user: Look up the berth.",
      "assistant: One moment.",
      'assistant: {"query":"Look up the berth.","limit":3}',
      `tool: ${text}`,
      `assistant: Answer to ${text}`,
      "user: ok",
      "assistant: Done.",
    ]);
    const dialogue = (await view.messages()).filter(({ role }) => role !== "system");
    expect(dialogue.filter(({ removedAt }) => removedAt)).toEqual([]);
    expect(await view.session()).toMatchObject({
      channel: "feishu",
      subject: "u-1",
      weight: { tokens: tokens.at(-1), chars: dialogue.reduce((sum, { chars }) => sum + chars, 0) },
    });
  },
);

test("a refusal that the ai package repeats on every ancestor is one call, and poisons the session", async () => {
  const { id, view, tracer, flush } = await traced();
  const execute = async () => {
    shared.provider.failNext({ status: 400, body: JSON.parse(CONTENT_RISK.body) });
    return "Port news that the provider refuses.";
  };
  await expect(
    generateText({
      model: gpt(),
      prompt: "Look up the news.",
      tools: { lookup: { ...lookup(""), execute } },
      stopWhen: stepCountIs(3),
      experimental_telemetry: { isEnabled: true, tracer, metadata: { sessionId: id } },
    }),
  ).rejects.toThrow("Content Exists Risk");
  await flush();

  expect(await view.requests()).toHaveLength(2);
  expect(await view.session()).toMatchObject({
    health: "poisoned",
    lastError: { class: "content_rejected" },
  });
  expect((await view.messages()).filter(({ suspect }) => suspect).at(-1).text).toMatch(/^Port news/);
});

test("OpenInference's spans join the session that their parent names in a later request", async () => {
  const { named, view, tracer, flush } = await traced("JSON");
  const messages = [{ role: "user", content: "Look up the berth." }];
  const tools = [{ type: "function", function: { name: "lookup", parameters: { type: "object" } } }];
  const ask = () => client().chat.completions.create({ model: "gpt-4o", messages, tools });

  const { usage } = await tracer.startActiveSpan("turn", { attributes: named }, async (turn) => {
    const first = await ask();
    const { message } = first.choices[0];
    messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "Berth 7" });
    shared.provider.failNext({ status: 400, body: JSON.parse(CONTENT_RISK.body) });
    await expect(ask()).rejects.toThrow();
    await flush();
    expect(await view.lineage()).toEqual([]);
    turn.end();
    return first;
  });
  await flush();

  expect((await view.said()).slice(1)).toEqual([
    "user: Look up the berth.",
    "assistant: One moment.",
    'assistant: {"query":"Look up the berth.","limit":3}',
    "tool: Berth 7",
  ]);
  expect(await view.session()).toMatchObject({
    health: "poisoned",
    weight: { tokens: usage.prompt_tokens },
    lastError: { status: 400, body: "Content Exists Risk" },
  });
});

test("a history that overruns the SDK's limit on attributes is still weighed whole", async () => {
  const { named, view, tracer, flush } = await traced();
  const messages = Array.from({ length: 101 }, (_, n) => ({
    role: n % 2 ? "assistant" : "user",
    content: String(n).padStart(10, "-"),
  }));
  await tracer.startActiveSpan("turn", { attributes: named }, async (turn) => {
    await client().chat.completions.create({ model: "gpt-4o", messages });
    turn.end();
  });
  await flush();
  expect((await view.session()).weight.chars).toBe(1010);
});

test("protobuf keeps zeros, long integers and text with half a surrogate pair", async () => {
  const { viewOf, tracer, flush } = await traced();
  const attributes = {
    "session.id": 2 ** 53 - 1,
    "gen_ai.operation.name": "chat",
    "gen_ai.usage.input_tokens": 12,
    "gen_ai.usage.output_tokens": 0,
    "gen_ai.prompt.0.content": "cut \ud83d here\0",
  };
  tracer.startSpan("chat", { attributes }).end();
  await flush();
  const view = viewOf("9007199254740991");
  expect(await view.requests()).toMatchObject([{ tokens: 12, outputTokens: 0, via: "otlp" }]);
  expect(await view.said()).toEqual([expect.stringMatching(/^user: cut .+ here\0$/)]);
});

test("a session that also goes through the gateway is counted once", async () => {
  const { id, key, view, tracer, flush } = await traced();
  const baseURL = `${shared.server.url}/gateway/fake/v1`;
  await generateText({
    model: createOpenAI({ baseURL, apiKey: key, headers: { "x-session-id": id } }).chat("gpt-4o"),
    prompt: "Look up the berth.",
    tools: { lookup: lookup("Berth 7") },
    stopWhen: stepCountIs(3),
    experimental_telemetry: { isEnabled: true, tracer, metadata: { sessionId: id, userId: "u-2" } },
  });
  await flush();
  expect((await view.requests()).map(({ via }) => via)).toEqual([undefined, undefined]);
  expect((await view.messages()).map(({ role, removedAt }) => removedAt ?? role).join(" ")).toBe(
    "system user assistant assistant tool assistant",
  );
});
