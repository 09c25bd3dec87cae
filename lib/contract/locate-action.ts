import { z } from "zod";
import { ActionBody, ActionResult } from "./actions";
import { Locate, ProbeBudget } from "./locate";

export const LocateBody = ActionBody.extend({
  budget: ProbeBudget.optional(),
  /** Spends more probes to confirm what it finds. It also searches again where a finding is unconfirmed. */
  thorough: z.boolean().optional(),
});
export type LocateBody = z.output<typeof LocateBody>;

/** `directive` is null where no probe is sent. A dry run shows the cost in `locate.cost`. */
export const LocateResult = ActionResult.extend({ locate: Locate });
export type LocateResult = z.output<typeof LocateResult>;
