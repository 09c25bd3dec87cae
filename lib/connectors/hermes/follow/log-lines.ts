import type { Usage } from "@/lib/contract/events";
import type { ProviderReply } from "@/lib/contract/provider-errors";
import { asName } from "@/lib/import/formats/fields";
import { countCodePoints } from "@/lib/text/code-points";

interface Route {
  provider?: string;
  model?: string;
}

/** What a record of Hermes's log says. `session` is a row that its text names. */
export type Said = { session?: string } & (
  | { kind: "turn"; chars: number; text?: string }
  | { kind: "turn_over" }
  | { kind: "tool"; tool: string; chars: number }
  | { kind: "accepted"; route: Route; usage?: Usage }
  | { kind: "failed"; route: Route; error: ProviderReply }
);

// Each is anchored, because a record can go on to quote a user or a tool.
const TURN = /^conversation turn: session=(\S+) .*?(?: msg=(['"])((?:\\.|(?!\2)[^\\])*)\2.*)?$/s;
const TURN_OVER =
  /^(?:Turn ended\b.* session=|Skipping transcript persistence .*? in session |Transient agent failure in session )(\S+)/;
const TOOL = /^tool (\S{1,200}) completed \([\d.]+s, (\d{1,9}) chars\)/;
const ACCEPTED = /^API call #\d+: (.*)/;
const FAILED = /^API call failed \(attempt \d+\/\d+\) (.*?)\b(?:summary|error)=(.*)$/s;
const STATUS = /^(?:HTTP|Error code:) ([1-5]\d\d)\b(?::| —| -)?\s*/;
/** Hermes quotes no more of the user's message than this. */
const PREVIEW_CHARS = 80;

function field(fields: string, name: string): string | undefined {
  return new RegExp(`(?:^| )${name}=(\\S+)`).exec(fields)?.[1];
}

function count(fields: string, name: string): number | undefined {
  const digits = /^\d{1,9}\b/.exec(field(fields, name) ?? "");
  return digits ? Number(digits[0]) : undefined;
}

function routeIn(fields: string): Route {
  const [provider, model] = ["provider", "model"].map((name) => {
    const value = field(fields, name);
    return value && value !== "unknown" ? asName(value) : undefined;
  });
  return { provider, model };
}

function usageIn(fields: string): Usage | undefined {
  const inputTokens = count(fields, "in");
  if (!inputTokens) return undefined;
  return { inputTokens, outputTokens: count(fields, "out"), cachedTokens: count(fields, "cache") };
}

/** Hermes's prefix may wrap the SDK's, which is all that there is when the body was empty. */
function replyIn(summary: string): ProviderReply {
  const status = STATUS.exec(summary)?.[1];
  return {
    status: status ? Number(status) : undefined,
    body: summary.replace(STATUS, "").replace(STATUS, "").trim(),
  };
}

/** The text, if the preview is all of it and Python had nothing but quotes to escape. */
function previewIn(quoted: string): { chars: number; text?: string } {
  const text = quoted.replace(/\\(['\\])/g, "$1");
  const chars = countCodePoints(text);
  return { chars, text: chars <= PREVIEW_CHARS && !/\\[^'\\]/.test(quoted) ? text : undefined };
}

export function understand(text: string): Said | undefined {
  const accepted = ACCEPTED.exec(text)?.[1];
  if (accepted) return { kind: "accepted", route: routeIn(accepted), usage: usageIn(accepted) };

  const [, tool, chars] = TOOL.exec(text) ?? [];
  if (tool) return { kind: "tool", tool, chars: Number(chars) };

  const [, fields, summary] = FAILED.exec(text) ?? [];
  if (summary !== undefined) return { kind: "failed", route: routeIn(fields ?? ""), error: replyIn(summary) };

  const [, session, , quoted] = TURN.exec(text) ?? [];
  if (session) return { kind: "turn", session, ...previewIn(quoted ?? "") };

  const over = TURN_OVER.exec(text)?.[1];
  return over ? { kind: "turn_over", session: over } : undefined;
}
