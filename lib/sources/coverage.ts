import { blameOf, type Observation } from "@/lib/diagnose/observation";
import { MINUTE } from "@/lib/runtime/time";
import { listSources, outranks, type Sources, sortOf, sourceOf } from "./sources";

/** Sources word one message differently and give it different ids, but they agree on its time to within this. */
export const AGREEMENT_MS = MINUTE;

export type Sighting = Pick<Observation, "id" | "at" | "type" | "hash" | "carried" | "detail">;

/** An enforcer read it from a request, and a request holds the whole history up to then. */
export function isFromTheWire(event: Sighting): boolean {
  return event.hash !== null && event.carried === null && sourceOf(event) === "direct";
}

/** An import sets thousands of events beside thousands, so times are looked up by the minute. */
function nearnessTo(sightings: Sighting[]): (time: number) => boolean {
  const slotOf = (time: number): number => Math.floor(time / AGREEMENT_MS);
  const slots = new Map<number, number[]>();
  for (const { at } of sightings) {
    const [first = at, last = at] = slots.get(slotOf(at)) ?? [];
    slots.set(slotOf(at), [Math.min(first, at), Math.max(last, at)]);
  }
  return (time) =>
    [-1, 0, 1].some((step) =>
      slots.get(slotOf(time) + step)?.some((at) => Math.abs(at - time) <= AGREEMENT_MS),
    );
}

/** Gives a test of whether a better source was reporting the same sort of thing at an event's time. */
export function coverageBy(sightings: Sighting[], sources: Sources): (event: Sighting) => boolean {
  // A successor's copies bear the time of the rebuild, and show nobody to have been watching.
  const live = sightings.filter((event) => event.carried === null && sortOf(event));
  const watches = listSources(sources).map((source) => ({
    source,
    isNear: nearnessTo(live.filter((event) => sourceOf(event) === source)),
  }));
  return (event) => {
    const sort = sortOf(event);
    if (!sort || event.carried !== null) return false;
    // A call that a plugin stops never gets as far as the gateway.
    if (sourceOf(event) === "plugin" && blameOf(event) === "sessionward") return false;
    return watches.some(
      ({ source, isNear }) =>
        outranks(source, sourceOf(event)) && sources[source]?.[sort] !== undefined && isNear(event.at),
    );
  };
}
