import { Count, Name } from "@/lib/contract/common";
import type { Usage } from "@/lib/contract/events";
import { isObject, type Json, parseJson } from "@/lib/protocols/json";

/** What OpenInference puts in place of text that it was told to hide. */
export const REDACTED = "__REDACTED__";

export function first(attributes: Json, ...keys: string[]): unknown {
  return keys.map((key) => attributes[key]).find((value) => value != null && value !== "");
}

export function nameAt(attributes: Json, ...keys: string[]): string | undefined {
  return Name.safeParse(first(attributes, ...keys)).data;
}

/** Some instrumentations send figures as strings. */
export function countAt(attributes: Json, ...keys: string[]): number | undefined {
  const given = first(attributes, ...keys);
  if (given === undefined) return undefined;
  return Count.safeParse(typeof given === "string" ? Number(given) : given).data;
}

/** Where an SDK has no structured attributes, they are sent as JSON text. */
export function structured(value: unknown): unknown {
  return typeof value === "string" ? parseJson(value) : value;
}

const LONGEST_PATH = 12;

function withLists(value: unknown): unknown {
  if (!isObject(value) || Object.getPrototypeOf(value) !== BRANCH) return value;
  const fields = Object.entries(value).map(([key, inner]) => [key, withLists(inner)] as const);
  // An object gives its integer keys in rising order.
  return fields.every(([key]) => /^\d+$/.test(key))
    ? fields.map(([, inner]) => inner)
    : Object.fromEntries(fields);
}

/** Marks the objects that `listUnder` makes, and keeps a key such as `__proto__` an ordinary one. */
const BRANCH: object = Object.create(null);

/** The list that was flattened into `prefix.0.role`, `prefix.0.content`, `prefix.1.role` and so on. */
export function listUnder(attributes: Json, prefix: string): unknown[] | undefined {
  const root: Json = Object.create(BRANCH);
  const start = `${prefix}.`;
  for (const key in attributes) {
    if (!key.startsWith(start) || !/\d/.test(key.charAt(start.length))) continue;
    const path = key.slice(start.length).split(".", LONGEST_PATH);
    const leaf = path.pop() ?? "";
    let branch = root;
    for (const step of path) {
      if (!isObject(branch[step])) branch[step] = Object.create(BRANCH);
      branch = branch[step] as Json;
    }
    branch[leaf] = attributes[key];
  }
  const list = Object.values(root).map(withLists);
  return list.length > 0 ? list : undefined;
}

export type UsageKeys = Record<
  "input" | "output" | "total" | "cacheRead" | "cacheWrite" | "reasoning",
  string[]
>;

export function usageAt(attributes: Json, keys: UsageKeys): Usage | undefined {
  const count = (figure: keyof UsageKeys): number | undefined => countAt(attributes, ...keys[figure]);
  const [input, outputTokens, cachedTokens] = [count("input"), count("output"), count("cacheRead")];
  if (input === undefined) return undefined;
  const cache = (cachedTokens ?? 0) + (count("cacheWrite") ?? 0);
  // Every convention has the cache within the input, but some senders pass on Anthropic's figure, which lacks it.
  const apart = cache > input || count("total") === input + cache + (outputTokens ?? 0);
  const inputTokens = Count.safeParse(apart ? input + cache : input).data;
  // No call has an empty input. Some senders write 0 for a stream that gave no figures.
  if (!inputTokens) return undefined;
  return { inputTokens, cachedTokens, outputTokens, reasoningTokens: count("reasoning") };
}
