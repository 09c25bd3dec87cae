import type { CompactionTrigger } from "@/lib/contract/compactions";
import { REFUSAL } from "@/lib/contract/refusal";
import { PI } from "@/lib/import/formats/pi";
import { settingsFor } from "../shared/settings";
import { Ward } from "../shared/ward";
import type { WardedSession } from "../shared/warded-session";
import type { BeforeCompact, Pi, PiContext } from "./host";

/** pi has no event for a new entry in its log. After each of these there may be some. */
const LOG_GROWS = [
  "session_start",
  "session_info_changed",
  "tool_execution_start",
  "turn_end",
  "agent_end",
  "session_compact",
  "session_tree",
];

/** pi also calls it an overflow when a reply that succeeded fills the window. */
function triggerOf(reason: BeforeCompact["reason"], { failed }: WardedSession): CompactionTrigger {
  if (reason === "manual") return reason;
  return reason === "overflow" && failed ? "error" : "pressure";
}

export default function sessionward(pi: Pi): void {
  let context: PiContext;
  // Kept apart, because a context throws once its session has been replaced.
  let screen: PiContext["ui"] | undefined;
  let ward: Ward | undefined;
  let session: WardedSession | undefined;
  let entriesHeard = 0;
  let stoppedCall = false;

  function tell(message: string): void {
    const line = `[sessionward] ${message}`;
    if (screen) screen.notify(line, "warning");
    else console.warn(line);
  }

  /** The current session, reported up to its latest entry. */
  function current(latest: PiContext): WardedSession {
    context = latest;
    screen = context.hasUI ? context.ui : undefined;
    const log = context.sessionManager;
    const entries = log.getEntries();
    // Not at load: pi also loads extensions for commands that open no session.
    ward ??= new Ward(
      settingsFor(import.meta.url, (name) => process.env[name]),
      tell,
    );
    if (session?.id === log.getSessionId()) {
      session.hear(entries.slice(entriesHeard));
    } else {
      const reader = PI.open({
        via: "plugin",
        contextWindow: () => context.model?.contextWindow || undefined,
      });
      session = ward.follow(log.getSessionId(), reader, [log.getHeader(), ...entries]);
    }
    entriesHeard = entries.length;
    return session;
  }

  for (const name of LOG_GROWS) pi.on(name, (_, context) => void current(context));

  pi.on("before_provider_headers", ({ headers }, { sessionManager }) => {
    headers["x-session-id"] = sessionManager.getSessionId();
  });

  // pi sends a call whatever a handler throws. So the run is aborted, and its last message then says why.
  pi.on("context", async (_, context) => {
    stoppedCall = !(await current(context).admits());
    if (stoppedCall) context.abort();
  });
  pi.on("message_end", ({ message }) => {
    if (!stoppedCall || message.role !== "assistant") return undefined;
    stoppedCall = false;
    return { message: { ...message, stopReason: "error", errorMessage: REFUSAL.message } };
  });

  // These two also send the history to the provider.
  pi.on("session_before_tree", async ({ preparation }, context) => {
    if (!preparation.userWantsSummary || !(await current(context).isRefused())) return undefined;
    tell(REFUSAL.message);
    return { cancel: true };
  });
  pi.on("cache_warming_decision", async (_, context) =>
    (await current(context).isRefused()) ? { action: "stop" } : undefined,
  );

  pi.on("session_before_compact", async ({ reason, preparation, signal }, context) => {
    try {
      const session = current(context);
      const measure = () => ({
        tokens: preparation.tokensBefore,
        contextWindow: context.model?.contextWindow,
      });
      const objection = await session.objection(triggerOf(reason, session), measure, signal);
      return objection === null ? undefined : { cancel: true };
    } catch (error) {
      // pi compacts when a handler throws.
      console.warn("[sessionward] The compaction was stopped, because asking for it failed.", error);
      return { cancel: true };
    }
  });

  pi.on("session_shutdown", async (_, context) => {
    current(context).settle();
    await ward?.close();
    ward = undefined;
    session = undefined;
  });
}
