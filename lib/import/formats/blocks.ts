import { blocksOf, callItem, contentItem, type Item, optionalItem, textOf } from "@/lib/protocols/items";
import { countOf, type Json, objectOf, stringOf } from "@/lib/protocols/json";

// pi, dsh and Claude Code hold the same kinds of block, each under names of its own.

const CALLS = new Set(["toolCall", "tool-call", "tool_use", "server_tool_use", "mcp_tool_use"]);
const THOUGHTS = new Set(["thinking", "reasoning", "redacted_thinking"]);
const RESULT = /(?:^|_)tool[_-]result$/;

const BASE64_GROWTH = 4 / 3;

/** dsh logs a reference to each attachment, with the size of its file. */
function withStoredSizes(item: Item, content: unknown): Item {
  if (!item.media) return item;
  const attachments = blocksOf(content).filter((block) => textOf(block) === null);
  const stored = attachments.map(({ attachment }) => countOf(objectOf(attachment).bytes) ?? 0);
  return {
    ...item,
    media: item.media.map((size, at) => Math.ceil((stored[at] ?? 0) * BASE64_GROWTH) || size),
  };
}

export function resultItem(content: unknown, callId: unknown, tool?: unknown): Item {
  return {
    ...withStoredSizes(contentItem("tool", content, stringOf(callId) || undefined), content),
    tool: stringOf(tool) || undefined,
  };
}

/** Undefined for a block that is only a part of what its speaker says. */
function itemsOfOwn(block: Json): Item[] | undefined {
  const type = stringOf(block.type);
  if (THOUGHTS.has(type)) return optionalItem("reasoning", stringOf(block.thinking ?? block.text));
  if (CALLS.has(type))
    return [callItem(stringOf(block.name), stringOf(block.id), block.arguments ?? block.input)];
  return RESULT.test(type) ? [resultItem(block.content, block.toolCallId ?? block.tool_use_id)] : undefined;
}

/** A message's text and media, reasoning, tool calls and results, in their order. */
export function itemsIn(speaker: "system" | "user" | "assistant", content: unknown): Item[] {
  const items: Item[] = [];
  const spoken: Json[] = [];
  const saidSoFar = (): Item[] => {
    const blocks = spoken.splice(0);
    return optionalItem(speaker, blocks).map((item) => withStoredSizes(item, blocks));
  };
  for (const block of blocksOf(content)) {
    const own = itemsOfOwn(block);
    if (own) items.push(...saidSoFar(), ...own);
    else spoken.push(block);
  }
  return [...items, ...saidSoFar()];
}
