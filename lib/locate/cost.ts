import type { ProbeCost } from "@/lib/contract/locate";
import type { Vitals } from "@/lib/diagnose/vitals";
import { CHARS_PER_TOKEN, totalOf } from "@/lib/diagnose/weight";
import { usdFor } from "@/lib/prices";
import { iso } from "@/lib/runtime/time";
import { MOST_PROBES } from "./probing/limits";
import { CONFIRMATIONS } from "./probing/search";

/** Enough for three culprits among a few hundred messages. */
export const DEFAULT_BUDGET = 40;

/** The last accepted request's count misses what was added since, and an estimate is low for Chinese. */
function tokensOf({ tokens, parts, weighed }: Vitals): number | null {
  const estimate = weighed ? Math.ceil((totalOf(parts) + parts.system) / CHARS_PER_TOKEN) : 0;
  return Math.max(tokens ?? 0, estimate) || null;
}

/** How a search is to be made. */
export interface SearchPlan {
  budget: number;
  thorough: boolean;
}

/** Each probe is priced as the whole request at the list price, although most leave much of it out. */
export function costOf(
  vitals: Vitals,
  { budget, thorough }: SearchPlan,
  heldUntil: number,
  wasSought: boolean,
): ProbeCost {
  const isProbablyRecent = vitals.accepted !== null && !wasSought;
  const toFind = isProbablyRecent ? MOST_PROBES.recent : MOST_PROBES.old;
  const likelyProbes = Math.min(budget, toFind + (thorough ? CONFIRMATIONS : 0));
  const tokens = tokensOf(vitals);
  const usd = tokens && usdFor({ input: tokens }, vitals);
  return {
    likelyProbes,
    mostProbes: budget,
    likelyTokens: tokens && tokens * likelyProbes,
    likelyUsd: usd && usd * likelyProbes,
    mostUsd: usd && usd * budget,
    heldUntil: iso(heldUntil),
  };
}
