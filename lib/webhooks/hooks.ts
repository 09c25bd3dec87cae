import type { AgentEventInput, Usage } from "@/lib/contract/events";
import type { Draft } from "@/lib/conversation/ledger";
import { countCodePoints } from "@/lib/text/code-points";
import type { Delivery } from "./delivery";

/** `heldChars` is the session's weight on record, where webhooks are its only source. */
type Reader = (delivery: Delivery, heldChars: number | null) => Draft[];

/** Hermes words tool calls in its own way, so a history that is only a little lighter is the same one. */
const SHRUNK_BELOW = 0.8;

const said = (role: "user" | "assistant", text: string | undefined): Draft[] =>
  text ? [{ type: "message", role, text }] : [];

function callOf({ extra }: Delivery): Draft & { type: "request" } {
  return {
    type: "request",
    provider: extra.provider,
    model: extra.model,
    contextWindow: extra.context_length,
  };
}

/** Hermes's `input_tokens` leaves out what was read from the cache or written to it. */
function usageOf({ extra: { usage = {} } }: Delivery): Usage | undefined {
  const { input_tokens: fresh = 0, cache_read_tokens: cachedTokens, cache_write_tokens: written = 0 } = usage;
  const inputTokens = usage.prompt_tokens ?? fresh + (cachedTokens ?? 0) + written;
  if (inputTokens === 0) return undefined;
  const outputTokens = usage.output_tokens ?? usage.completion_tokens;
  return { inputTokens, cachedTokens, outputTokens, reasoningTokens: usage.reasoning_tokens };
}

/** No hook tells of a compaction or a shortened result, but each turn opens with the history, its question included. */
function shrinkage({ extra }: Delivery, heldChars: number | null): Draft[] {
  if (!extra.conversation_history || !heldChars) return [];
  const chars = extra.conversation_history
    .filter(({ role }) => role !== "system")
    .flatMap(({ content = "", tool_calls = [] }) => [
      content,
      ...tool_calls.map((call) => call.function.arguments),
    ])
    .reduce((sum, text) => sum + countCodePoints(text), 0);
  const expected = heldChars + countCodePoints(extra.user_message ?? "");
  return chars < expected * SHRUNK_BELOW ? [{ type: "eviction", chars: expected - chars }] : [];
}

const READERS = new Map<string, Reader>(
  Object.entries({
    pre_llm_call: (delivery, heldChars) => [
      ...said("user", delivery.extra.user_message),
      ...shrinkage(delivery, heldChars),
    ],
    post_api_request(delivery) {
      const { response, assistant_tool_call_count: toolCalls } = delivery.extra;
      // This copy of a reply is cut short. A turn's last one comes whole with post_llm_call.
      const aside = toolCalls ? response?.assistant_message.content : undefined;
      return [{ ...callOf(delivery), usage: usageOf(delivery) }, ...said("assistant", aside)];
    },
    api_request_error(delivery) {
      const { status_code: status, error: body } = delivery.extra;
      return [{ ...callOf(delivery), error: { status, body } }];
    },
    post_tool_call({ tool_name: tool = "tool", tool_input, extra: { tool_call_id: callId, result } }) {
      const text = typeof result === "string" ? result : JSON.stringify(result ?? null);
      return [
        { type: "message", role: "assistant", tool, callId, text: JSON.stringify(tool_input ?? {}) },
        { type: "message", role: "tool", tool, callId, text },
      ];
    },
    post_llm_call: ({ extra }) => said("assistant", extra.assistant_response),
    // on_session_end is not here, because it fires after every turn.
    on_session_finalize: ({ extra }) => [{ type: "end", reason: extra.reason }],
  } satisfies Record<string, Reader>),
);

/** Those to subscribe to. Any other is accepted, and records nothing. */
export const HOOKS: string[] = [...READERS.keys()];

/** A delivery that comes again gives the same ids. */
export function eventsOf(delivery: Delivery, session: string, heldChars: number | null): AgentEventInput[] {
  const { hook_event_name: hook, delivery_id: id, timestamp: at, extra } = delivery;
  const envelope = {
    session,
    at,
    via: "webhook",
    channel: extra.platform,
    label: extra.session_title,
  } as const;
  const drafts = READERS.get(hook)?.(delivery, heldChars) ?? [];
  return drafts.map((draft, index) => ({ ...draft, ...envelope, id: `${id}:${index}` }));
}
