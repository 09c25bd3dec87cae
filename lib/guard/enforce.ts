import type { SessionRecord } from "@/db/schema";
import { quarantine } from "@/lib/actions/quarantine";
import { policyOf } from "@/lib/audit/record";
import type { DirectiveKind } from "@/lib/contract/directives";
import type { Policy } from "@/lib/contract/policies";
import { DIRECTIVE_NOUNS } from "@/lib/contract/vocabulary";
import { isEnforceable } from "@/lib/directives/enforcers";
import { pendingFor, REWRITES } from "@/lib/directives/lifecycle";
import { exciseByPolicy } from "@/lib/excisions/automatic";
import { responseTo } from "@/lib/policies/respond";
import { rebuildByPolicy } from "@/lib/rebuilds/automatic";
import type { Tx } from "@/lib/runtime/runtime";
import { withArticle } from "@/lib/text/phrases";

export interface Handling {
  acted: boolean;
  /** An enforcer is connected and will carry the action out, so nobody has to be woken for it. */
  inHand: boolean;
  /** What happens next, for the incident. */
  note: string;
}

export const LEFT_TO_A_PERSON: Handling = { acted: false, inHand: false, note: "" };

async function acted(tx: Tx, session: SessionRecord, kind: DirectiveKind): Promise<Handling> {
  const inHand = await isEnforceable(tx, session, kind);
  return {
    acted: true,
    inHand,
    note: `${withArticle(DIRECTIVE_NOUNS[kind], "A")} was ordered${inHand ? "." : ", but no enforcer is connected to apply it."}`,
  };
}

/** Does what the channel's policy says about a heavy or poisoned session, through the operators' own operations. */
export async function enforcePolicy(
  tx: Tx,
  session: SessionRecord,
  policy: Policy,
  cause: "weight" | "poison",
  reason: string,
): Promise<Handling> {
  if (session.status !== "active") return LEFT_TO_A_PERSON;
  const declined = (why: string | null): Handling =>
    why ? { ...LEFT_TO_A_PERSON, note: `The policy did not act, because ${why}.` } : LEFT_TO_A_PERSON;

  const { action, heldBack } = responseTo(cause, session.vitals, policy);
  if (action === "alert") return declined(heldBack);
  const [underWay] = await pendingFor(tx, session, cause === "poison" ? REWRITES : ["rebuild", "restore"]);
  if (underWay) return acted(tx, session, underWay.kind);

  if (action === "quarantine") {
    await quarantine(tx, policyOf(session.channel), session, reason);
    return acted(tx, session, action);
  }
  const obstacle = await (action === "excise"
    ? exciseByPolicy(tx, session, reason)
    : rebuildByPolicy(tx, session, policy, reason));
  return obstacle ? declined(obstacle) : acted(tx, session, action);
}
