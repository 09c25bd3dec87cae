import { and, eq, gt, ne, sql } from "drizzle-orm";
import { insertMany, isAnyOf } from "@/db/bulk";
import { events, sessions, waitingSpans, waitingTexts } from "@/db/schema";
import { readFailure } from "@/lib/diagnose/observation";
import { PolicyBook } from "@/lib/policies/book";
import type { Item } from "@/lib/protocols/items";
import type { Tx } from "@/lib/runtime/runtime";
import { itemsOf, type Sighting, type Step } from "./step";

export const traceKeyOf = ({ agent, traceId }: Sighting): string => `${traceId} ${agent}`;

/** The step with each of its texts exchanged for another. This is the one list of where a step has text. */
function mapTexts(step: Step, exchange: (ref: string, text: string) => string): Step {
  const { spanId, naming, work } = step;
  const items = (list: Item[]): Item[] =>
    list.map((item) => ({ ...item, text: exchange(item.hash, item.text) }));
  const label = exchange(`label ${spanId}`, naming.label ?? "") || undefined;
  const mapped = { ...work, output: items(work.output) };
  if (mapped.kind === "call") {
    mapped.input &&= items(mapped.input);
    mapped.error &&= {
      status: mapped.error.status,
      failure: mapped.error.failure ?? readFailure({ ...mapped.error, provider: mapped.provider }).failure,
      body: exchange(`error ${spanId}`, mapped.error.body),
    };
  }
  return { ...step, naming: { ...naming, label }, work: mapped };
}

/** A later "ok" is a new message, not a purged one come back. */
const LONGEST_COMMONPLACE = 4;

/** Which of these steps' messages have been purged from a session of their agent, as `agent hash`. */
async function findPurged(tx: Tx, steps: Step[]): Promise<Set<string>> {
  const hashes = new Set(steps.flatMap(({ work }) => itemsOf(work).map(({ hash }) => hash)));
  const rows = await tx.db
    .selectDistinct({ agent: sessions.agent, hash: events.hash })
    .from(sessions)
    .innerJoin(events, eq(events.sessionId, sessions.id))
    .where(
      and(
        sql`${sessions.status} = 'purged'`,
        isAnyOf(sessions.agent, new Set(steps.map(({ agent }) => agent))),
        ne(events.role, "system"),
        gt(events.chars, LONGEST_COMMONPLACE),
        isAnyOf(events.hash, hashes),
      ),
    );
  return new Set(rows.map(({ agent, hash }) => `${agent} ${hash}`));
}

/** A step that names no channel may turn out to be on any. */
function mayKeepText(policies: PolicyBook, { naming: { channel } }: Step): boolean {
  return (channel ? [policies.for(channel)] : policies.list()).every(({ capture }) => capture === "full");
}

/** Stores steps until their session is known. Gives how many characters that added to each trace. */
export async function hold(tx: Tx, steps: Step[]): Promise<Map<string, number>> {
  const added = new Map<string, number>();
  if (steps.length === 0) return added;
  const policies = await PolicyBook.open(tx);
  const purged = await findPurged(tx, steps);

  const texts = new Map<string, typeof waitingTexts.$inferInsert>();
  const spans = steps.map((step) => {
    const { agent, spanId } = step;
    const traceKey = traceKeyOf(step);
    const keeps = mayKeepText(policies, step);
    const bare = mapTexts(step, (ref, text) => {
      if (text && keeps && !purged.has(`${agent} ${ref}`))
        texts.set(traceKey + ref, { traceKey, ref, agent, heldAt: tx.now, text });
      return "";
    });
    return { traceKey, spanId, step: bare };
  });

  const inserts = [
    sql`${insertMany(waitingSpans, spans)} on conflict do nothing returning trace_key, length(step)`,
  ];
  if (texts.size > 0) {
    const insert = insertMany(waitingTexts, [...texts.values()]);
    inserts.push(sql`${insert} on conflict do nothing returning trace_key, length(text)`);
  }
  for (const insert of inserts) {
    for (const { trace_key: key, length } of await tx.db.execute<{ trace_key: string; length: number }>(
      insert,
    ))
      added.set(key, (added.get(key) ?? 0) + length);
  }
  return added;
}

/** The steps that wait in these traces, without their text. */
export async function loadWaiting(tx: Tx, traceKeys: string[]): Promise<Step[]> {
  if (traceKeys.length === 0) return [];
  const rows = await tx.db.select().from(waitingSpans).where(isAnyOf(waitingSpans.traceKey, traceKeys));
  return rows.map(({ step }) => step);
}

/** Ends the wait of these steps, and gives them back whatever text is left. `emptied` are the traces with no others. */
export async function release(tx: Tx, steps: Step[], emptied: string[]): Promise<Step[]> {
  if (steps.length === 0) return [];
  const keys = new Set(steps.map(traceKeyOf));
  const rows = await tx.db.select().from(waitingTexts).where(isAnyOf(waitingTexts.traceKey, keys));
  const texts = new Map(rows.map(({ traceKey, ref, text }) => [traceKey + ref, text]));

  const released = JSON.stringify(steps.map((step) => traceKeyOf(step) + step.spanId));
  const isReleased = sql`trace_key || span_id in (select json_array_elements_text(${released}::text::json))`;
  await tx.db.delete(waitingSpans).where(and(isAnyOf(waitingSpans.traceKey, keys), isReleased));
  await tx.db.delete(waitingTexts).where(isAnyOf(waitingTexts.traceKey, emptied));
  return steps.map((step) => mapTexts(step, (ref, text) => texts.get(traceKeyOf(step) + ref) ?? text));
}
