/** A power of two: a part of weight 2^-n is reached within n steps. */
export type Weigh<Part> = (part: Part) => number;

export function totalOf<Part>(parts: Part[], weightOf: Weigh<Part>): number {
  return parts.reduce((sum, part) => sum + weightOf(part), 0);
}

/** A part that is this many times heavier than every other is worth a step of its own. */
const OUTWEIGHS = 64;

/**
 * Two sides, neither heavier than `room`. As far as that allows, the heavy parts are balanced and the light ones halved,
 * so that the steps towards a likely part narrow down the others too. The earlier parts go first.
 */
export function split<Part>(pool: Part[], weightOf: Weigh<Part>, room: number): [Part[], Part[]] {
  const heaviest = pool.reduce((most, part) => Math.max(most, weightOf(part)), 0);
  const isLight = (weight: number): boolean => weight * OUTWEIGHS <= heaviest;
  const light = pool.filter((part) => isLight(weightOf(part)));
  if (light.length === pool.length - 1 && totalOf(light, weightOf) < room)
    return [pool.filter((part) => weightOf(part) === heaviest), light];

  const first: Part[] = [];
  const second: Part[] = [];
  for (const weight of [...new Set(pool.map(weightOf))].sort((a, b) => b - a)) {
    const alike = pool.filter((part) => weightOf(part) === weight);
    const fitting = (side: Part[]): number => (room - totalOf(side, weightOf)) / weight;
    const lead = isLight(weight) ? Math.sign(first.length - second.length) : fitting(second) - fitting(first);
    const half = Math.ceil((alike.length - lead) / 2);
    // The last part is reached by refused probes alone, so the second side keeps room for one that is accepted.
    const fewest = alike.length - fitting(second) + 1;
    const taken = Math.min(fitting(first), Math.max(0, half, fewest));
    first.push(...alike.slice(0, taken));
    second.push(...alike.slice(taken));
  }
  return [first, second];
}
