import { and, between, eq, gte, inArray, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import { isAnyOf } from "@/db/bulk";
import { events, type SessionRecord, sessions, snapshots } from "@/db/schema";
import type { Tx } from "@/lib/runtime/runtime";
import type { Lineage } from "@/lib/sessions/lineage";
import { AGREEMENT_MS, coverageBy, isFromTheWire, type Sighting } from "./coverage";
import { listSources, mergeSources, noteSource, outranks, type Sources, sourceOf } from "./sources";

export interface Reconciled {
  /** The arriving events that a better source has told, or will have. They are not stored. */
  redundant: Set<Sighting>;
  /** By session, the stored events that were deleted because the arriving ones tell them better. */
  superseded: Map<string, Sighting[]>;
}

const { id, at, type, hash, carried, detail, sessionId, removedBy } = events;
const SIGHTING = { id, at, type, hash, carried, detail, sessionId, removedBy };
const SECOND_HAND = sql`${detail} ? 'via'`;

/** A snapshot is a place in the order of arrival, so nothing that came later can stand in for its messages. */
const IN_A_SNAPSHOT = sql`(${type} = 'message' and exists (
  select from ${snapshots}
  where ${snapshots.sessionId} = ${events.sessionId} and ${snapshots.throughSeq} >= ${events.seq}))`;

/** Whether a source other than the best may have a stored event that the arriving ones could replace. */
function maySupersede(known: Sources, arriving: Sighting[], from: number): boolean {
  const resentFrom = arriving.some(isFromTheWire) ? Math.max(1, known.direct?.history ?? 0) : from;
  return listSources(known).some((source) => {
    const { history = 0, requests = 0 } = known[source] ?? {};
    const recent = requests >= from || history >= Math.min(from, resentFrom);
    return recent && arriving.some((event) => outranks(sourceOf(event), source));
  });
}

function mayBeRedundant(sources: Sources, arriving: Sighting[]): boolean {
  const [best = "direct"] = listSources(sources);
  return arriving.some((event) => outranks(best, sourceOf(event)));
}

function lastOnTheWire({ db }: Tx, ofLineage: SQL, since: number): Promise<Sighting[]> {
  return db
    .selectDistinctOn([sessionId], SIGHTING)
    .from(events)
    .where(
      and(ofLineage, gte(at, since), isNotNull(hash), isNull(carried), sql`(${SECOND_HAND}) is not true`),
    )
    .orderBy(sessionId, sql`${at} desc`);
}

/** Gives a test of whether the session that holds a message was later sent whole, through the gateway or the SDK. */
function resendingBy(
  wire: Sighting[],
  open: SessionRecord[],
  restarts: Sighting[],
): (event: Sighting) => boolean {
  const openings = [
    ...open.flatMap(({ opensAt }) => opensAt ?? []),
    ...restarts.map((restart) => restart.at),
  ];
  const openingAt = (time: number): number => Math.max(0, ...openings.filter((opening) => opening <= time));
  const resentAt = new Map(
    wire.toSorted((a, b) => a.at - b.at).map((event) => [openingAt(event.at), event.at]),
  );
  return (event) =>
    event.type === "message" &&
    sourceOf(event) !== "direct" &&
    event.at <= (resentAt.get(openingAt(event.at)) ?? 0);
}

/**
 * Keeps one account of each moment of a locked lineage. One test is put to the stored events and the arriving ones,
 * so it does not matter which source came first. With a single source it makes no query.
 */
export async function reconcile(tx: Tx, lineage: Lineage, arriving: Sighting[]): Promise<Reconciled | null> {
  const firstHand = ({ sources }: SessionRecord): boolean =>
    listSources(sources).every((name) => name === "direct");
  if (arriving.every((event) => sourceOf(event) === "direct") && lineage.sessions.every(firstHand))
    return null;
  const known = mergeSources(lineage.sessions.map((session) => session.sources));
  const sources = structuredClone(known);
  for (const event of arriving) noteSource(sources, event, false);
  const times = arriving.map((event) => event.at).sort((a, b) => a - b);
  const [from, to] = [(times[0] ?? 0) - AGREEMENT_MS, (times.at(-1) ?? 0) + AGREEMENT_MS];
  if (!mayBeRedundant(sources, arriving) && !maySupersede(known, arriving, from)) return null;

  const ofLineage = inArray(
    sessionId,
    tx.db.select({ id: sessions.id }).from(sessions).where(eq(sessions.lineageId, lineage.id)),
  );
  const held = new Set(lineage.sessions.map((session) => session.id));
  const wire = arriving.filter(isFromTheWire);
  const resendable = and(isAnyOf(sessionId, held), SECOND_HAND, eq(type, "message"), isNull(removedBy));
  const stored = await tx.db
    .select(SIGHTING)
    .from(events)
    .where(and(ofLineage, or(between(at, from, to), wire.length > 0 ? resendable : undefined)));
  if (known.direct) wire.push(...(await lastOnTheWire(tx, ofLineage, from)));

  const isCovered = coverageBy([...stored, ...arriving], sources);
  const restarts = arriving.filter((event) => event.type === "restart" && !isCovered(event));
  const wasResent = resendingBy(wire, lineage.sessions, restarts);
  // What the agent had already dropped from its history was not sent again, so this is its only record.
  const dropped = new Set(arriving.flatMap((event) => event.detail?.messageIds ?? []));
  const redundant = arriving.filter(
    (event) => isCovered(event) || (wasResent(event) && !dropped.has(event.id)),
  );
  const outdone = stored.filter(
    (event) =>
      held.has(event.sessionId) &&
      event.type !== "restart" &&
      (isCovered(event) || (wasResent(event) && event.removedBy === null)),
  );
  return { redundant: new Set(redundant), superseded: await supersede(tx, lineage, outdone) };
}

async function supersede(tx: Tx, lineage: Lineage, outdone: Sighting[]): Promise<Map<string, Sighting[]>> {
  const bySession = new Map<string, Sighting[]>();
  if (outdone.length === 0) return bySession;
  const ids = outdone.map((event) => event.id);
  const deleted = await tx.db
    .delete(events)
    .where(and(eq(events.lineageId, lineage.id), isAnyOf(id, ids), sql`not ${IN_A_SNAPSHOT}`))
    .returning(SIGHTING);
  for (const { id: session } of lineage.sessions) {
    const own = deleted.filter((event) => event.sessionId === session);
    if (own.length > 0) bySession.set(session, own);
  }
  return bySession;
}
