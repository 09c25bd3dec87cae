import { advise, type Rule, recommend } from "./rule";

export const purged: Rule = ({ status, successorId }) =>
  status !== "purged"
    ? null
    : {
        tone: "info",
        headline: "Purged",
        explanation: `Its text is erased, and only its figures remain. ${successorId ? "The conversation goes on in its successor." : "The gateway and the SDK refuse calls with this history."}`,
        ...advise(null),
      };

export const replaced: Rule = (facts) => {
  if (facts.status !== "rebuilt") return null;
  const cause = facts.directives.find(
    ({ sessionId, rebuild, restore, appliedAt }) =>
      sessionId === facts.id && (rebuild || restore) && appliedAt,
  );
  const done = facts.restored ? "Restored" : "Rebuilt";
  if (cause?.state === "failed") {
    return {
      tone: "critical",
      headline: `${done}, and the successor was refused too`,
      explanation: "What the provider refuses was carried over, or lies in the system prompt.",
      ...advise("Open the successor."),
    };
  }
  if (cause?.state !== "verified") {
    return {
      tone: "info",
      headline: `${done}, and not yet verified`,
      explanation: "The agent has switched to the successor, and has made no accepted call since.",
      ...advise("Its next call will show whether the repair worked."),
    };
  }
  return {
    tone: "ok",
    headline: `${done}, and working again`,
    explanation: "The provider accepted the successor's call.",
    ...(facts.health === "poisoned"
      ? recommend(facts, "purge", "Purge this session, so that the refused text cannot find its way back.")
      : advise(null)),
  };
};

export const excisedUnverified: Rule = ({ id, status, directives }) =>
  status === "active" &&
  directives.some(
    ({ kind, state, sessionId }) => kind === "excise" && state === "applied" && sessionId === id,
  )
    ? {
        tone: "info",
        headline: "Excised, and not yet verified",
        explanation: "The excision is in force, and the agent has made no call since.",
        ...advise("Its next call will show whether the repair worked."),
      }
    : null;

export const excised: Rule = ({ directives }) => {
  const order = directives.find(({ excise, state }) => excise && state === "verified")?.excise;
  if (!order) return null;
  const holdsText = order.cuts.some(({ edit }) => edit.kind === "text");
  return {
    tone: "ok",
    headline: "Excised, and working again",
    explanation: "The provider accepts its calls, with a notice in place of what was taken out.",
    ...advise(
      holdsText ? "The text is still stored here and in the agent. Purge the session once it is over." : null,
    ),
  };
};
