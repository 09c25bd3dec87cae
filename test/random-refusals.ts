import { DEFAULT_BUDGET } from "@/lib/locate/cost";
import { findCulprits } from "@/lib/locate/probing/search";

export interface Trial {
  parts: number;
  /** How many of them are the last turn's. */
  recent: number;
  /** The chance that a probe is refused, whatever it holds. */
  refusals: number;
  thorough: boolean;
  tries: number;
}

/** The shares of searches that blame something, all wrongly, and that call it confirmed. Seeded. */
export async function wrongFindings({
  parts,
  recent,
  refusals,
  thorough,
  tries,
}: Trial): Promise<{ found: number; confirmed: number }> {
  const lineup = { parts: [...Array(parts).keys()], likeliest: recent, recent, lesserOf: () => undefined };
  let seed = 4;
  async function passes(): Promise<boolean> {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647 >= refusals;
  }
  const counts = { found: 0, confirmed: 0 };
  for (let tried = 0; tried < tries; tried++) {
    const { impasse, confirmed } = await findCulprits(lineup, passes, { budget: DEFAULT_BUDGET, thorough });
    counts.found += Number(impasse === null);
    counts.confirmed += Number(impasse === null && confirmed);
  }
  return { found: counts.found / tries, confirmed: counts.confirmed / tries };
}
