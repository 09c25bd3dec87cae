import { expect, test } from "vitest";
import { chat, exportOf, keyValues, SpanMaker } from "@/test/otlp";
import { JSON_ENCODING } from "../wire/encodings";
import { readSpans } from "../wire/spans";
import { sight } from ".";

function read(attributes, fields = {}) {
  const body = Buffer.from(JSON.stringify(exportOf([new SpanMaker().span(attributes, fields)])));
  return readSpans(body, JSON_ENCODING, (span) => sight(span, { agent: "a" })).used[0];
}
const events = (...list) => ({
  events: list.map(([name, attributes]) => ({ name, attributes: keyValues(attributes) })),
});
const brief = (items) =>
  items?.map(({ role, text, callId }) => [role, text, callId].filter(Boolean).join(" "));
const flat = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [`${prefix}.${key}`, value]));

const CALL = { id: "c1", type: "function", function: { name: "find", arguments: '{"q":1}' } };
const OPENAI = [
  { role: "system", content: "Rules" },
  { role: "user", content: [{ type: "text", text: "Ask" }] },
  { role: "assistant", tool_calls: [CALL] },
  { role: "tool", tool_call_id: "c1", content: "Found" },
];
const CURRENT = {
  "gen_ai.system_instructions": [{ type: "text", content: "Rules" }],
  "gen_ai.input.messages": [
    { role: "user", parts: [{ type: "text", content: "Ask" }] },
    { role: "assistant", parts: [{ type: "tool_call", id: "c1", name: "find", arguments: { q: 1 } }] },
    { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "Found" }] },
  ],
  "gen_ai.output.messages": [{ role: "assistant", parts: [{ type: "text", content: "Answer" }] }],
};
const OLD = { "gen_ai.system": "openai", "gen_ai.request.model": "gpt-4o" };

test.each([
  ["structured attributes", { ...chat(1), ...CURRENT }, {}],
  ["the details event", chat(1), events(["gen_ai.client.inference.operation.details", CURRENT])],
  [
    "numbered attributes",
    {
      "llm.request.type": "chat",
      "gen_ai.completion.0.content": "Answer",
      ...flat("gen_ai.prompt.10", { role: "tool", tool_call_id: "c1", content: "Found" }),
      ...flat("gen_ai.prompt.0", { role: "system", content: "Rules" }),
      ...flat("gen_ai.prompt.1", { role: "user", content: '[{"type": "text", "text": "Ask"}]' }),
      "gen_ai.prompt.2.role": "assistant",
      ...flat("gen_ai.prompt.2.tool_calls.0", { id: "c1", ...CALL.function }),
    },
    {},
  ],
  [
    "content events",
    OLD,
    events(
      ["gen_ai.content.prompt", { "gen_ai.prompt": JSON.stringify(OPENAI) }],
      ["gen_ai.content.completion", { "gen_ai.completion": "Answer" }],
    ),
  ],
  [
    "an event a message",
    OLD,
    events(
      ["gen_ai.system.message", { content: "Rules" }],
      ["gen_ai.user.message", { "gen_ai.event.content": '{"content": "Ask"}' }],
      ["gen_ai.assistant.message", { tool_calls: JSON.stringify([CALL]) }],
      ["gen_ai.tool.message", { id: "c1", content: "Found" }],
      ["gen_ai.choice", { "gen_ai.event.content": '{"message": {"content": "Answer"}}' }],
    ),
  ],
])("GenAI messages are read from %s", (_, attributes, fields) => {
  const { input, output } = read(attributes, fields).work;
  expect(brief(input)).toEqual(["system Rules", "user Ask", 'assistant {"q":1} c1', "tool Found c1"]);
  expect(brief(output)).toEqual(["assistant Answer"]);
});

test.each([
  { ...chat(1), "gen_ai.operation.name": "embeddings" },
  { ...chat(1), "gen_ai.operation.name": "invoke_agent" },
  { ...OLD, "llm.request.type": "rerank" },
  { ...OLD, "gen_ai.request.model": "text-embedding-3-small" },
  { ...OLD, "openinference.span.kind": "EMBEDDING" },
  { ...OLD, "openinference.span.kind": "CHAIN", "llm.token_count.prompt": 5 },
  { ...OLD, "ai.operationId": "ai.embed.doEmbed" },
  { ...OLD, "ai.operationId": "ai.generateText", "ai.usage.inputTokens": 5 },
  { "http.request.method": "POST" },
])("no model call: %j", (attributes) => {
  expect(read(attributes).work).toBeNull();
});

test.each([
  [{ input_tokens: 100, "cache_read.input_tokens": 80 }, 100],
  [{ prompt_tokens: "100", cache_read_input_tokens: 80 }, 100],
  [{ input_tokens: 5, "cache_read.input_tokens": 80, "cache_creation.input_tokens": 15 }, 100],
  [{ input_tokens: 90, "cache_read.input_tokens": 10, output_tokens: 7, total_tokens: 107 }, 100],
  [{ input_tokens: -1 }, undefined],
  [{ input_tokens: 0, output_tokens: 0 }, undefined],
])("the cache is in the input once: %j", (usage, tokens) => {
  expect(read({ ...OLD, ...flat("gen_ai.usage", usage) }).work.usage?.inputTokens).toBe(tokens);
});

test.each([
  ["400 status code (no body)", {}, { status: 400, body: "" }],
  ["BadRequestError: Error code: 400 - {'error': 1}", {}, { status: 400, body: "{'error': 1}" }],
  ["Slow down", { "http.response.status_code": 429 }, { status: 429, body: "Slow down" }],
  ["", { "error.type": "503" }, { status: 503, body: "" }],
  ["4000 tokens is too many", {}, { status: undefined, body: "4000 tokens is too many" }],
  ["Bad Request", {}, { status: 400, body: "" }],
  ["Request Entity Too Large", {}, { status: 413, body: "" }],
  ["Bad Request: no such model", {}, { status: undefined, body: "Bad Request: no such model" }],
  ["Lost", { "error.type": "ConnectionAbortedError" }, { status: undefined, body: "Lost" }],
  ["Request was aborted.", { "error.type": "APIUserAbortError" }, undefined],
])("the error of %j %j", (message, attributes, error) => {
  expect(read({ ...OLD, ...attributes }, { status: { code: 2, message } }).work.error).toEqual(error);
});

test.each([
  [{ ...OLD, "gen_ai.input.messages": '[{"role": "user", "parts": [{"ty' }, {}],
  [{ ...OLD, "gen_ai.prompt": '[{"role": "user", "cont' }, {}],
  [{ ...OLD, "gen_ai.prompt.0.content": "The first of many" }, { droppedAttributesCount: 9 }],
  [{ "openinference.span.kind": "LLM", "llm.input_messages.0.message.content": "__REDACTED__" }, {}],
])("an input that was cut or hidden is unknown, not small: %j", (attributes, fields) => {
  expect(read(attributes, fields).work.input).toBeNull();
});

test.each([
  "gen_ai.conversation.id",
  "ai.settings.context.sessionId",
  "traceloop.association.properties.session_id",
])("%s names the session", (key) => expect(read({ [key]: 42 }).naming).toEqual({ session: "42" }));
