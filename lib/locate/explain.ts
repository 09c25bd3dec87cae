import type { LocateRecord } from "@/db/schema";
import type { Finding, Problem } from "@/lib/contract/locate";
import type { Failure } from "@/lib/diagnose/observation";
import { counted, joined } from "@/lib/text/phrases";
import { mayHaveCulprit } from "./causes";
import type { Knowledge } from "./read";
import type { Difference } from "./stored-history";

const FLAWS: Record<Problem, string> = {
  refused: "refused content",
  unanswered_call: "a tool call with no result",
  orphan_result: "a tool result with no call",
  empty_block: "an empty block",
  broken_arguments: "tool arguments that are not valid JSON",
  invalid_unicode: "invalid Unicode",
  broken_reasoning: "a reply that is parted from its reasoning",
  misplaced_system: "a system message out of place",
  bad_media: "an attachment that cannot be read",
  oversized_image: "an image that is too large",
  too_many_images: "more images than the provider takes",
  image_as_text: "an image sent as text",
};

const IMPASSES: Record<NonNullable<LocateRecord["impasse"]>, string> = {
  budget: "The budget ran out before the cause was shown. Search again with a larger one.",
  accepted:
    "The provider accepts this history in a probe. Its rules have changed, or it refused a setting that probes replace, such as the output limit.",
  incurable:
    "The request is refused even with every message, the system prompt and the tools' descriptions left out, so no excision would cure it.",
  contradiction:
    "The provider's answers contradict each other, as if it refused at random, so no message can be blamed.",
  other_refusal:
    "A probe was refused for another reason than the request was, which is no evidence either way.",
  account: "The provider no longer takes the agent's key, or its quota has run out.",
  unavailable: "The provider's rate limit or fault outlasted the retries. Search again later.",
  dropped: "The refused request is no longer held. Search again after the agent's next refused call.",
  unclaimed:
    "No enforcer took the search up: the process that held the refused request has stopped, or is cut off. Search again after the agent's next refused call.",
  silent: "The enforcer fell silent during the search. Search again after the agent's next refused call.",
  withdrawn: "The search was withdrawn before it ended.",
};

const MOST_NAMED = 5;

function whichOf(findings: Finding[]): string {
  const names = findings.map(({ index, edit, problem }) => {
    if (index === null)
      return edit || problem !== "refused" ? "one message" : "the system prompt or the tools";
    return `${edit?.kind === "media" ? "the attachments of " : ""}message ${index}`;
  });
  const distinct = [...new Set(names)];
  const more = distinct.length - MOST_NAMED;
  return joined(more > 0 ? [...distinct.slice(0, MOST_NAMED), `${more} more`] : distinct);
}

function howFound(culprits: Finding[], search: LocateRecord | null): string {
  const which = whichOf(culprits);
  switch (culprits[0]?.by) {
    case "check":
      return `The request has ${joined([...new Set(culprits.map(({ problem }) => FLAWS[problem]))])}: see ${which}.`;
    case "error":
      return `The provider's error points at ${which}.`;
    case "difference":
      return `All that the refused request added to the last accepted one is ${which}. No probe has confirmed it.`;
    default: {
      const probes = counted(search?.probes ?? 0, "probe");
      return search?.confirmed
        ? `The provider accepts the request without ${which}, as ${probes} showed and confirmed.`
        : `After ${probes}, the likely cause is ${which}. So few cannot rule out chance or another culprit: if an excision does not cure the session, the finding is withdrawn.`;
    }
  }
}

export function explainFound(culprits: Finding[], search: LocateRecord | null): string {
  const together =
    culprits.length > 1 ? "They are refused only together." : "It is refused only with many others.";
  const outOfReach = culprits.some(({ problem, edit }) => problem === "refused" && !edit);
  return [
    howFound(culprits, search),
    search?.together && together,
    outOfReach && "Only the agent can change its system prompt or its tools.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function explainSearch({ state, impasse, findings, probes, candidates }: LocateRecord): string {
  if (state === "running")
    return candidates === null
      ? "Waiting for the enforcer that holds the refused request."
      : `Probing: ${counted(probes, "probe")} answered, and ${counted(candidates, "candidate")} left.`;
  const why = impasse ? IMPASSES[impasse] : "The enforcer found no culprit, and gave no reason.";
  return findings.length > 0 ? `${why} Unconfirmed, and not acted on: ${whichOf(findings)}.` : why;
}

function whatWasAdded({ messages, instructions }: Difference): string {
  const added = [
    ...(messages > 0 ? [counted(messages, "message")] : []),
    ...(instructions ? ["a change to the system prompt or the tools"] : []),
  ];
  return added.length > 0
    ? `The refusals began with ${joined(added)} that the last accepted request did not have.`
    : "The refusals began with nothing new in the request.";
}

function whyNoCulprit({ class: errorClass }: Failure): string {
  if (errorClass === "content_rejected")
    return "The provider filtered the model's output, and not the history.";
  const whole = "The request is too large as a whole, so no one message is to blame.";
  return errorClass === "payload_too_large"
    ? `${whole} An excision can drop the oldest attachments, to meet a limit in bytes.`
    : whole;
}

/** Why nothing is known, where no search says. */
export function explainUnknown({ refusal, inVain, difference }: Knowledge, isHeld: boolean): string {
  const { failure, inspection } = refusal;
  if (!mayHaveCulprit(failure)) return whyNoCulprit(failure);
  const unexplained = "The local checks find nothing that explains it, and the error points at no message.";
  const known = inVain
    ? "What was found before has been excised, and the provider still refuses the history."
    : `${difference ? whatWasAdded(difference) : "No request of this session was ever accepted."} ${unexplained}`;
  if (isHeld) return `${known} Probes can find the cause.`;
  if (inspection?.heldSeconds) return `${known} ${IMPASSES.dropped}`;
  return inspection
    ? `${known} No probe can be sent: the provider holds this history, or the request is too large to keep.`
    : `${known} Probes need the agent's calls to pass through the gateway or a client that the SDK wraps.`;
}
