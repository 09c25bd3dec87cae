import { stringOf } from "@/lib/protocols/json";
import type { Work } from "../step";
import type { Span } from "../wire/spans";
import { first, nameAt, structured, type UsageKeys, usageAt } from "./attributes";
import { GENAI_USAGE } from "./genai";
import { ranItems, readInput, readMessages } from "./messages";

const USAGE: UsageKeys = {
  input: ["ai.usage.inputTokens", "ai.usage.promptTokens", ...GENAI_USAGE.input],
  output: ["ai.usage.outputTokens", "ai.usage.completionTokens", ...GENAI_USAGE.output],
  total: ["ai.usage.totalTokens"],
  cacheRead: ["ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"],
  cacheWrite: ["ai.usage.inputTokenDetails.cacheWriteTokens"],
  reasoning: ["ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"],
};

/** The `ai` package's own name for what a span does, if it is one of that package's. */
export function operationOf({ name, attributes }: Span): string | undefined {
  const operation = stringOf(attributes["ai.operationId"]) || name;
  return /^ai\.(?:(?:generate|stream)(?:Text|Object)|toolCall|embed|rerank)/.test(operation)
    ? operation
    : undefined;
}

export function readVercel(span: Span): Work | null {
  const { attributes } = span;
  const operation = operationOf(span) ?? "";
  if (operation === "ai.toolCall") {
    const { "ai.toolCall.result": result, "ai.toolCall.id": id, "ai.toolCall.name": tool } = attributes;
    return { kind: "tool", output: ranItems(result, id, tool), early: true };
  }
  if (!/\.do(?:Generate|Stream)$/.test(operation)) return null;

  const reply = {
    content: [
      { type: "reasoning", text: attributes["ai.response.reasoning"] },
      stringOf(first(attributes, "ai.response.text", "ai.response.object")),
    ],
    tool_calls: attributes["ai.response.toolCalls"],
  };
  return {
    kind: "call",
    // Given as `openai.chat` or `anthropic.messages`.
    provider: nameAt(attributes, "ai.model.provider")?.replace(/(?<=.)\..*/, ""),
    model: nameAt(attributes, "ai.model.id", "ai.response.model"),
    usage: usageAt(attributes, USAGE),
    // A stream that breaks off leaves the span's status unset.
    error: attributes["ai.response.finishReason"] === "error" ? { body: "" } : undefined,
    input: readInput(structured(attributes["ai.prompt.messages"]), attributes["ai.prompt.tools"]),
    output: readMessages([reply], "assistant") ?? [],
  };
}
