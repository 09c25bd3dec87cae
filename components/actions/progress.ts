import type { Tone } from "@/components/ui/tone";
import type { Directive, DirectiveKind, DirectiveState } from "@/lib/contract/directives";

export interface Stage {
  state: DirectiveState;
  /** Null until it is reached. */
  at: string | null;
}

export const STATE_LOOK: Record<DirectiveState, { label: string; tone: Tone }> = {
  pending: { label: "Pending", tone: "warning" },
  applied: { label: "Applied", tone: "info" },
  verified: { label: "Verified", tone: "ok" },
  failed: { label: "Failed", tone: "critical" },
  expired: { label: "Expired", tone: "neutral" },
};

/** A search applies nothing, and its end proves nothing. */
const SEARCH_LABELS: Partial<Record<DirectiveState, string>> = { applied: "Probing", verified: "Finished" };

export function stateLabel(kind: DirectiveKind, state: DirectiveState): string {
  return (kind === "locate" && SEARCH_LABELS[state]) || STATE_LOOK[state].label;
}

/** The way that a directive has come, and what is still ahead of it. */
export function stagesOf({ state, createdAt, appliedAt, settledAt }: Directive): Stage[] {
  const ordered: Stage = { state: "pending", at: createdAt };
  const applied: Stage = { state: "applied", at: appliedAt };
  if (settledAt === null) return [ordered, applied, { state: "verified", at: null }];
  return [ordered, ...(appliedAt ? [applied] : []), { state, at: settledAt }];
}

const PROOF: Record<DirectiveKind, string> = {
  quarantine: "Waiting for the session's next call, which should be stopped.",
  release: "Waiting for the session's next call, which should be accepted.",
  rebuild: "Waiting for the successor's first call, which shows whether the repair worked.",
  purge: "The agent has applied it. Its next call will confirm that.",
  excise: "Waiting for the session's next call, which shows whether the repair worked.",
  restore: "Waiting for the agent's next call, which should hold the restored history.",
  locate: "Probes are being sent to the provider.",
  forget: "The agent says that it has removed its searchable copy.",
};

const PROVEN: Record<DirectiveKind, string> = {
  quarantine: "Its next call was stopped before it reached the provider.",
  release: "Its next call was accepted.",
  rebuild: "The provider accepted the successor's call.",
  purge: "The agent's next call went as intended.",
  excise: "The provider accepted the session's call.",
  restore: "The provider accepted the restored history.",
  locate: "The probes have finished.",
  forget: "The agent has removed its searchable copy.",
};

/** What it is waiting for, or what proved it. One that failed or expired says why in its `detail`. */
export function describeProgress(directive: Directive, enforced: boolean): string | null {
  const { state, kind, preparing, rebuild, reservedFor } = directive;
  if (directive.excise?.undone) return "A restore has undone it.";
  if (state === "verified") return PROVEN[kind];
  if (state === "applied") return PROOF[kind];
  if (state !== "pending") return null;
  if (preparing) return "Waiting for the model to write the summary.";
  if (!enforced)
    return `Waiting for ${reservedFor ?? "an enforcer"} to connect. It has not reached the agent.`;
  if (kind === "locate") return "Waiting for the enforcer that holds the refused request.";
  if (directive.restore?.when === "after_compaction")
    return "Waiting for the agent to compact. The call that shows it has will carry the whole history.";
  return kind === "rebuild" && rebuild?.when === "next_user_turn"
    ? "Waiting for the user's next turn, so that a task under way is not cut short."
    : "Waiting for the agent to apply it.";
}
