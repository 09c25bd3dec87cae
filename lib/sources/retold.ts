import { blameOf } from "@/lib/diagnose/observation";
import type { Advance } from "@/lib/history/append";
import type { Sighting } from "./coverage";

function troubleIn(event: Sighting): string | null {
  return event.type === "compaction" ? event.type : blameOf(event);
}

/** An advance without the failures and compactions that the guard has already heard of from a lesser source. */
export function withoutRetold(advance: Advance, superseded: Sighting[] = []): Advance {
  const heard = superseded.flatMap((event) => troubleIn(event) ?? []);
  if (heard.length === 0) return advance;
  const steps = advance.steps.filter(({ event }) => {
    const index = heard.indexOf(troubleIn(event) ?? "");
    if (index !== -1) heard.splice(index, 1);
    return index === -1;
  });
  return { ...advance, steps };
}
