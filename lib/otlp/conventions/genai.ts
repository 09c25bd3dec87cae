import { type Json, objectOf, objectsOf, stringOf } from "@/lib/protocols/json";
import type { Work } from "../step";
import type { Span } from "../wire/spans";
import { first, listUnder, nameAt, structured, type UsageKeys, usageAt } from "./attributes";
import { ranItems, readInput, readMessages } from "./messages";

const MODEL_OPERATIONS = ["chat", "generate_content", "text_completion", "completion"];
const OTHER_WORK = /embed|rerank|moderat|image|audio|speech|transcri|agent|workflow/i;

const usage = (...names: string[]): string[] => names.map((name) => `gen_ai.usage.${name}`);

export const GENAI_USAGE: UsageKeys = {
  input: usage("input_tokens", "prompt_tokens"),
  output: usage("output_tokens", "completion_tokens"),
  total: [...usage("total_tokens"), "llm.usage.total_tokens"],
  cacheRead: usage("cache_read.input_tokens", "cache_read_input_tokens", "input_tokens.cached"),
  cacheWrite: usage("cache_creation.input_tokens", "cache_write.input_tokens", "cache_creation_input_tokens"),
  reasoning: [...usage("reasoning.output_tokens", "reasoning_tokens"), "llm.usage.reasoning_tokens"],
};

function isModelCall({ name, attributes }: Span): boolean {
  const operation = first(attributes, "gen_ai.operation.name", "llm.request.type");
  if (operation) return MODEL_OPERATIONS.includes(stringOf(operation));
  // The oldest instrumentations name no operation.
  const model = first(attributes, "gen_ai.request.model", "gen_ai.response.model");
  return (
    model !== undefined &&
    !attributes["traceloop.span.kind"] &&
    !OTHER_WORK.test(`${name} ${stringOf(model)}`)
  );
}

/** The older forms hold a list of parts as JSON text. */
function withParts(message: Json): Json {
  const parts = /^\[\s*\{/.test(stringOf(message.content)) ? objectsOf(structured(message.content)) : [];
  const areParts =
    parts.length > 0 && parts.every((part) => /text|image|tool|thinking/.test(stringOf(part.type)));
  return areParts ? { ...message, content: parts } : message;
}

/** `gen_ai.prompt` or `gen_ai.completion`: flattened, a list as JSON, or plain text. */
function olderMessages(attributes: Json, key: string): Json[] | undefined {
  const flattened = listUnder(attributes, key);
  if (flattened) return objectsOf(flattened).map(withParts);
  const text = stringOf(attributes[key]);
  if (!text) return undefined;
  const messages = objectsOf([structured(text)].flat()).filter(({ role }) => role);
  if (messages.length > 0) return messages;
  // A list that does not parse was cut short.
  return /^\[\s*\{/.test(text) ? undefined : [{ content: text }];
}

/** One span event a message: its fields are the attributes, or JSON in one of them. */
function eventMessages({ events }: Span, pattern: RegExp): Json[] {
  return events.flatMap(({ name, attributes }): Json[] => {
    const match = pattern.exec(name);
    if (!match) return [];
    const body = objectOf(structured(attributes["gen_ai.event.content"]) ?? attributes);
    const message =
      typeof body.message === "string" ? { content: body.message } : objectOf(body.message ?? body);
    return [withParts({ role: match[1], ...message })];
  });
}

function readCall(span: Span): Work {
  // Content may be on an event, under the names that it would have on the span.
  const carriers = span.events.filter(({ name }) => /^gen_ai\.(?:content|client)\./.test(name));
  const attributes: Json = Object.assign({}, ...carriers.map((event) => event.attributes), span.attributes);
  const input =
    structured(attributes["gen_ai.input.messages"]) ??
    (span.incomplete ? undefined : olderMessages(attributes, "gen_ai.prompt")) ??
    eventMessages(span, /^gen_ai\.(system|user|assistant|tool)\.message$/);
  const output =
    structured(attributes["gen_ai.output.messages"]) ??
    olderMessages(attributes, "gen_ai.completion") ??
    eventMessages(span, /^gen_ai\.choice$/);
  const tools =
    structured(attributes["gen_ai.tool.definitions"]) ?? listUnder(attributes, "llm.request.functions");
  const instructions = attributes["gen_ai.system_instructions"];
  const parts = structured(instructions);
  return {
    kind: "call",
    provider: nameAt(attributes, "gen_ai.provider.name", "gen_ai.system")?.toLowerCase(),
    model: nameAt(attributes, "gen_ai.request.model", "gen_ai.response.model"),
    usage: usageAt(attributes, GENAI_USAGE),
    input: readInput(input, tools, Array.isArray(parts) ? parts : instructions),
    output: readMessages(output, "assistant") ?? [],
  };
}

export function readGenAi(span: Span): Work | null {
  const { attributes } = span;
  if (
    attributes["gen_ai.operation.name"] === "execute_tool" ||
    attributes["traceloop.span.kind"] === "tool"
  ) {
    const result = first(attributes, "gen_ai.tool.call.result", "traceloop.entity.output");
    const tool = first(attributes, "gen_ai.tool.name", "traceloop.entity.name");
    return { kind: "tool", output: ranItems(result, attributes["gen_ai.tool.call.id"], tool) };
  }
  return isModelCall(span) ? readCall(span) : null;
}
