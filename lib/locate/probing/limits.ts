/** The most probes that one culprit takes: among the likeliest parts, and among up to 1,000. */
export const MOST_PROBES = { recent: 4, old: 12 };

/**
 * How many parts four probes can tell apart. Of their 16 outcomes, the older history needs two, and "all accepted"
 * blames nothing. With up to 8, the last probe can also show that there is no second culprit.
 */
export const IN_FOUR_PROBES = { named: 13, cured: 8 };

export interface Ranking<Part> {
  /** All that can be left out, the likeliest first. */
  parts: Part[];
  /** How many of them are to be reached soonest. */
  likeliest: number;
  /** How many, with those, are the last turn's or new since the last accepted request. */
  recent: number;
}

/** To be reached within `limit` probes, a part needs this share of all the ways in which probes can be answered. */
const shareOf = (limit: number): number => 2 ** -limit;
const halvings = (count: number): number => Math.ceil(Math.log2(count));

export interface Allowance {
  /** Bisection reaches this part within so many probes. Any that are left over go to confirming it. */
  limit: number;
  share: number;
}

/** Shares the answers out. They add up to less than 1, which is what lets bisection keep every limit. */
export function allowancesFor<Part>({ parts, likeliest, recent }: Ranking<Part>): Map<Part, Allowance> {
  const old = Math.max(MOST_PROBES.old, halvings(parts.length) + 2);
  // Every part starts with an old one's share. Two more are for "all accepted" and "all refused".
  let room = 1 - (parts.length + 2) * shareOf(old);
  let limit = MOST_PROBES.recent;
  const allowances = new Map<Part, Allowance>();
  for (const end of [likeliest, recent, parts.length]) {
    const group = parts.slice(allowances.size, end);
    // The first part is reached by accepted probes alone, so it needs one more, to see a refusal.
    const first = allowances.size === 0 ? group[0] : undefined;
    const needed = (): number =>
      (group.length + Number(first !== undefined)) * (shareOf(limit) - shareOf(old));
    if (allowances.size >= recent) limit = old;
    else if (end > likeliest) limit = Math.max(limit, halvings(end) + 2);
    else if (end > IN_FOUR_PROBES.named) limit = halvings(end) + 1;
    while (needed() > room) limit++;
    room -= needed();
    for (const part of group)
      allowances.set(part, { limit, share: shareOf(part === first ? limit - 1 : limit) });
  }
  return allowances;
}
