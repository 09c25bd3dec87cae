import { Stuck } from "./evidence";
import { split, totalOf, type Weigh } from "./split";

export interface Question<Part> {
  /** False of no parts. If it is true of some, it is true of more. */
  holds(parts: Part[]): Promise<boolean>;
  /** All the parts together weigh less than 1. */
  weightOf: Weigh<Part>;
  onNarrowed(candidates: number): void;
}

/** Of a part that has been tried alone, and so can be needed only beside others. */
const NEXT_TO_NOTHING = 2 ** -40;

/** One more part that is needed beside `found`, and those among which any others lie. */
async function nextNeeded<Part>(
  found: Part[],
  parts: Part[],
  question: Question<Part>,
): Promise<{ needed: Part[]; rest: Part[] }> {
  const { holds, onNarrowed } = question;
  const tried = new Set<Part>();
  const weightOf = (part: Part): number => (tried.has(part) ? NEXT_TO_NOTHING : question.weightOf(part));
  // It does not hold of what is found and what is passed over, and is taken to hold of those with the pool.
  let passedOver: Part[] = [];
  let pool = parts;
  let hasHeld = false;
  for (let room = 1 / 2; pool.length > 1; room /= 2) {
    onNarrowed(pool.length);
    const [first, second] = split(pool, weightOf, room);
    const [lone, another] = first;
    const standsOut =
      lone !== undefined && another === undefined && second.every((part) => weightOf(part) < weightOf(lone));
    if (standsOut && passedOver.length > 0 && totalOf(second, weightOf) < room) {
      // The same step then also shows that no other part is needed.
      if (await holds([...found, lone])) return { needed: first, rest: [] };
      tried.add(lone);
    } else if (await holds([...found, ...passedOver, ...first])) [hasHeld, pool] = [true, first];
    else [passedOver, pool] = [passedOver.concat(first), second];
  }
  onNarrowed(pool.length);
  if (!hasHeld && (await holds([...found, ...pool]))) return { needed: pool, rest: [] };
  if (!(await holds([...found, ...passedOver, ...pool]))) throw new Stuck("incurable");
  return { needed: pool, rest: passedOver };
}

/** Gives, one by one, parts of which the question holds, and of which none can be spared. Earlier parts are preferred. */
export async function* fewest<Part>(parts: Part[], question: Question<Part>): AsyncGenerator<Part> {
  const found: Part[] = [];
  let pool = parts;
  do {
    const { needed, rest } = await nextNeeded(found, pool, question);
    found.push(...needed);
    yield* needed;
    const left = new Set(rest);
    pool = parts.filter((part) => left.has(part));
  } while (pool.length > 0 && !(await question.holds(found)));
}
