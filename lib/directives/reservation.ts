import { and, eq, gte, isNotNull, isNull, ne, or, type SQL, sql } from "drizzle-orm";
import { directives, type SessionRecord, sessions } from "@/db/schema";
import type { DirectiveKind } from "@/lib/contract/directives";
import type { Scope } from "@/lib/runtime/runtime";
import { enforcersOf } from "./enforcers";
import { issuedFor } from "./issued-for";

/**
 * Who alone may carry out a directive on a session that a connector reports, or null if anyone may. Only the connector
 * reaches the agent's own store, so erasing waits for it. A rebuild cannot wait, and goes to another if it is away.
 */
export async function reserve(
  scope: Scope,
  session: SessionRecord,
  kind: DirectiveKind,
): Promise<string | null> {
  if (!session.sources.connector) return null;
  const able = (await enforcersOf(scope, session)).filter(({ can }) => can.includes(kind));
  const connector = able.find(({ via }) => via === "connector");
  const standIn = kind === "rebuild" && !connector?.connected && able.find(({ connected }) => connected);
  return (standIn || connector)?.name ?? null;
}

/** A connector changes the store before it acks, so it is never shown a rebuild that another could win. */
export function openToConnector(name: string): SQL | undefined {
  const onlyItsOwn = sql`not ${sessions.sources} ? 'direct'`;
  return or(
    eq(directives.reservedFor, name),
    and(isNull(directives.reservedFor), or(ne(directives.kind, "rebuild"), onlyItsOwn)),
  );
}

export async function isConnector(
  scope: Scope,
  session: SessionRecord,
  enforcer: string | null,
): Promise<boolean> {
  if (enforcer === null || !session.sources.connector) return false;
  return (await enforcersOf(scope, session)).some(
    ({ name, via }) => name === enforcer && via === "connector",
  );
}

/** An overlay brings a rebuilt history back by letting it through again, and after this the agent no longer sends it. */
export async function isRebuiltInStoreSince(
  scope: Scope,
  session: SessionRecord,
  generation: number,
): Promise<boolean> {
  const rebuilds = await scope.db
    .select({ enforcer: directives.enforcer })
    .from(sessions)
    .innerJoin(directives, issuedFor(session.lineageId, sessions.id))
    .where(
      and(
        gte(sessions.generation, generation),
        eq(directives.kind, "rebuild"),
        isNotNull(directives.appliedAt),
      ),
    );
  for (const { enforcer } of rebuilds) if (await isConnector(scope, session, enforcer)) return true;
  return false;
}
