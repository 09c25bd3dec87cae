import type { CompactionRequest, CompactionTrigger } from "@/lib/contract/compactions";
import type { CompactionAnswer } from "@/lib/enforcer/types";
import type { LatestCall } from "./latest-call";

// What the plugins and the hook ask before a compaction, and what they tell the agent's user.

/** The agent's own figures, which take in what was added since its latest call. */
export interface Measures {
  tokens?: number;
  contextWindow?: number;
}

export function requestFor(
  session: string,
  trigger: CompactionTrigger,
  latest: LatestCall,
  { tokens, contextWindow }: Measures = {},
): CompactionRequest {
  return {
    session,
    channel: "coding",
    trigger,
    error: trigger === "error" ? latest.error : undefined,
    tokens: tokens ? Math.round(tokens) : latest.tokens,
    contextWindow: contextWindow || latest.contextWindow,
  };
}

export const WAITING = "Waiting for an operator to approve this compaction in Sessionward.";

export const QUARANTINED: CompactionAnswer = {
  approved: false,
  state: "denied",
  reason: "The session is quarantined.",
};

export function whyNot({ state, reason }: Pick<CompactionAnswer, "state" | "reason">): string {
  const outcome = state === "denied" ? "was denied" : "was not approved";
  return `The compaction ${outcome}, so the history is kept. ${reason ?? ""}`.trim();
}
