import { type Json, objectOf, objectsOf, stringOf } from "@/lib/protocols/json";
import type { Work } from "../step";
import type { Span } from "../wire/spans";
import { first, listUnder, nameAt, structured, type UsageKeys, usageAt } from "./attributes";
import { ranItems, readInput, readMessages } from "./messages";

const USAGE: UsageKeys = {
  input: ["llm.token_count.prompt"],
  output: ["llm.token_count.completion"],
  total: ["llm.token_count.total"],
  cacheRead: ["llm.token_count.prompt_details.cache_read"],
  cacheWrite: ["llm.token_count.prompt_details.cache_write"],
  reasoning: ["llm.token_count.completion_details.reasoning"],
};

/** Each element of a list is wrapped in a field that names its kind. */
const unwrapped = (list: unknown, kind: string): Json[] => objectsOf(list).map((one) => objectOf(one[kind]));

function messagesUnder(attributes: Json, prefix: string): Json[] {
  return unwrapped(listUnder(attributes, prefix), "message").map((message) => ({
    ...message,
    content: message.contents ? unwrapped(message.contents, "message_content") : message.content,
    tool_calls: unwrapped(message.tool_calls, "tool_call"),
  }));
}

function readCall({ attributes, incomplete }: Span): Work {
  // A long history overruns the limit on attributes, but the request is also there whole, as one.
  const flattened = incomplete ? [] : messagesUnder(attributes, "llm.input_messages");
  const request = flattened.length > 0 ? {} : objectOf(structured(attributes["input.value"]));
  const tools = unwrapped(listUnder(attributes, "llm.tools"), "tool").map((tool) => tool.json_schema);
  return {
    kind: "call",
    provider: nameAt(attributes, "llm.provider", "llm.system"),
    model: nameAt(attributes, "llm.model_name"),
    usage: usageAt(attributes, USAGE),
    input: readInput(request.messages ?? flattened, request.tools ?? tools, request.system),
    output: readMessages(messagesUnder(attributes, "llm.output_messages"), "assistant") ?? [],
  };
}

export function readOpenInference(span: Span): Work | null {
  const { attributes } = span;
  const kind = stringOf(attributes["openinference.span.kind"]).toUpperCase();
  if (kind === "LLM") return readCall(span);
  if (kind !== "TOOL") return null;
  const callId = first(attributes, "tool.id", "tool_call.id");
  return {
    kind: "tool",
    output: ranItems(attributes["output.value"], callId, attributes["tool.name"] ?? span.name),
  };
}
