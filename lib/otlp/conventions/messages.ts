import type { MessageRole } from "@/lib/contract/messages";
import { hashOf } from "@/lib/protocols/hash";
import {
  callItem,
  contentItem,
  definitionsItem,
  type Item,
  optionalItem,
  reasoningItem,
  textOf,
} from "@/lib/protocols/items";
import { canonicalJson, isObject, type Json, objectsOf, parseJson, stringOf } from "@/lib/protocols/json";
import { first, REDACTED, structured } from "./attributes";

// Conventions differ in their words for the same parts, and many pass the provider's own through.
const CALLS = new Set(["tool_call", "tool-call", "tool_use", "function_call"]);
const RESULTS = new Set(["tool_call_response", "tool-result", "tool_result", "function_call_output"]);
const THOUGHTS = new Set(["reasoning", "thinking", "redacted_thinking"]);
const CALL_ID = ["call_id", "toolCallId", "tool_call_id", "tool_use_id", "id"];

const ROLES = new Map<string, MessageRole>([
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const callIdOf = (part: Json): string => stringOf(first(part, ...CALL_ID));

function partsOf(content: unknown): Json[] {
  return [content ?? []].flat().flatMap((part): Json[] => {
    if (!isObject(part)) return [{ type: "text", text: stringOf(part) }];
    const isText = (part.type ?? "text") === "text" && typeof (part.text ?? part.content) === "string";
    return [isText ? { type: "text", text: part.text ?? part.content } : part];
  });
}

function isContent(value: unknown): boolean {
  return Array.isArray(value) && objectsOf(value).some((part) => textOf(part) !== null);
}

/** Its hash is the same however its JSON was written, which a tool's span and the next call do differently. */
export function resultItem(result: unknown, callId: string, tool: string): Item {
  const content = typeof result === "string" || isContent(result) ? result : JSON.stringify(result ?? "");
  const item = contentItem("tool", content, callId || undefined);
  const value = /^\s*[[{]/.test(item.text) ? parseJson(item.text) : undefined;
  // A tool's span often lacks the call's id, so the hash does without it.
  const said = value === undefined ? item.text.trim() : canonicalJson(value);
  return { ...item, hash: hashOf("tool", said + (item.media ?? "")), tool: tool || undefined };
}

/** The result on a tool's own span, where even a string may have been written as JSON. */
export function ranItems(result: unknown, callId: unknown, tool: unknown): Item[] {
  if (result === undefined || result === REDACTED) return [];
  const unquoted = typeof result === "string" && result.startsWith('"') ? parseJson(result) : undefined;
  return [resultItem(unquoted ?? result, stringOf(callId), stringOf(tool))];
}

function readCall(call: Json): Item {
  const named = isObject(call.function) ? call.function : call;
  const tool = stringOf(first(named, "name", "toolName"));
  return callItem(tool, callIdOf(call), first(named, "arguments", "input", "args"));
}

function readResult(part: Json): Item {
  const given = part.response ?? part.result ?? part.output ?? part.content;
  // The `ai` package wraps it as `{ type, value }`.
  const result = part.type === "tool-result" && isObject(part.output) ? (part.output.value ?? given) : given;
  return resultItem(result, callIdOf(part), stringOf(first(part, "toolName", "name")));
}

function readMessage(message: Json, usualRole: MessageRole): Item[] {
  const role = ROLES.get(stringOf(message.role).toLowerCase()) ?? (message.role ? "user" : usualRole);
  const isPart = [CALLS, RESULTS, THOUGHTS].some((types) => types.has(stringOf(message.type)));
  const content = message.parts ?? message.content;
  const parts = isPart ? [message] : partsOf(content);
  const of = (types: Set<string>): Json[] => parts.filter(({ type }) => types.has(stringOf(type)));
  const [calls, results, thoughts] = [of(CALLS), of(RESULTS), of(THOUGHTS)];
  if (role === "tool" && results.length === 0)
    return [resultItem(isContent(parts) ? parts : content, callIdOf(message), stringOf(message.name))];

  const special = new Set([...calls, ...results, ...thoughts]);
  const said = parts.filter((part) => !special.has(part));
  return [
    ...thoughts.map((part) => reasoningItem(stringOf(first(part, "content", "text", "thinking")))),
    ...results.map(readResult),
    ...optionalItem(role === "tool" ? "user" : role, said),
    ...[...calls, ...objectsOf(structured(message.tool_calls))].map(readCall),
  ];
}

/** Null if there is no list, or its text was held back. */
export function readMessages(messages: unknown, usualRole: MessageRole): Item[] | null {
  const items = objectsOf(messages).flatMap((message) => readMessage(message, usualRole));
  return items.length === 0 || items.some(({ text }) => text === REDACTED) ? null : items;
}

/** A call's whole input. Each of `tools` may be JSON text. */
export function readInput(messages: unknown, tools: unknown, instructions?: unknown): Item[] | null {
  const items = readMessages(messages, "user");
  if (!items) return null;
  const definitions = definitionsItem(Array.isArray(tools) ? tools.map(structured) : []);
  return [...optionalItem("system", partsOf(instructions)), ...definitions, ...items];
}
