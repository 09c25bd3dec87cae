import type { AgentEventInput } from "@/lib/contract/events";
import { isOwnRefusal } from "@/lib/diagnose/errors/classify";

type RequestEvent = Extract<AgentEventInput, { type: "request" }>;

/** A turn's call that left the agent, unlike one that Sessionward refused. */
export function isProviderCall(event: AgentEventInput): event is RequestEvent {
  return event.type === "request" && !event.side && !(event.error && isOwnRefusal(event.error.body));
}

/** What a session's own log says of its latest model call, which is the evidence for a compaction. */
export class LatestCall {
  /** Of the latest call that the provider measured, unless a compaction has followed it. */
  tokens: number | undefined;
  contextWindow: number | undefined;
  error: NonNullable<RequestEvent["error"]> | undefined;

  note(event: AgentEventInput): void {
    if (event.type === "compaction") {
      this.tokens = undefined;
      this.error = undefined;
    }
    if (!isProviderCall(event)) return;
    this.tokens = event.usage?.inputTokens || this.tokens;
    this.contextWindow = event.contextWindow ?? this.contextWindow;
    this.error = event.error ?? undefined;
  }
}
