import { desc, sql } from "drizzle-orm";
import { isAnyOf } from "@/db/bulk";
import { enforcers, type SessionRecord } from "@/db/schema";
import type { DirectiveKind, DirectivesQuery, Enforcer } from "@/lib/contract/directives";
import { type Runtime, type Scope, transact } from "@/lib/runtime/runtime";
import { iso, MINUTE, SECOND } from "@/lib/runtime/time";
import { listSources } from "@/lib/sources/sources";

/** How long after its last poll ends an enforcer still counts as connected. */
const GRACE_MS = MINUTE;

/** Asking for directives is how an enforcer makes itself known. */
export function noteEnforcer(
  runtime: Runtime,
  agent: string,
  { enforcer: name, via, can, wait }: DirectivesQuery,
): Promise<void> {
  return transact(runtime, async (tx) => {
    const wasConnected = (await listEnforcers(tx, agent)).some(
      (known) => known.name === name && known.connected,
    );
    const connectedUntil = tx.now + wait * SECOND + GRACE_MS;
    await tx.db
      .insert(enforcers)
      .values({ agent, name, via, can, lastSeenAt: tx.now, connectedUntil })
      .onConflictDoUpdate({
        target: [enforcers.agent, enforcers.name],
        set: {
          via: via ?? null,
          can,
          lastSeenAt: tx.now,
          connectedUntil: sql`greatest(${enforcers.connectedUntil}, excluded.connected_until)`,
        },
      });
    if (!wasConnected) tx.changed("sessions");
  });
}

export async function enforcersByAgent(
  { db, now }: Scope,
  agents: string[],
): Promise<Map<string, Enforcer[]>> {
  const rows = await db
    .select()
    .from(enforcers)
    .where(isAnyOf(enforcers.agent, agents))
    .orderBy(desc(enforcers.lastSeenAt));
  const byAgent = new Map(agents.map((agent): [string, Enforcer[]] => [agent, []]));
  for (const { agent, name, via, can, lastSeenAt, connectedUntil } of rows) {
    byAgent
      .get(agent)
      ?.push({ name, via, can, connected: connectedUntil > now, lastSeenAt: iso(lastSeenAt) });
  }
  return byAgent;
}

export async function listEnforcers(scope: Scope, agent: string): Promise<Enforcer[]> {
  return (await enforcersByAgent(scope, [agent])).get(agent) ?? [];
}

type Reported = Pick<SessionRecord, "agent" | "sources">;

/** An enforcer acts where it watches, so none reaches a session that is known only from a file, webhooks or traces. */
export function reaching(known: Enforcer[], { sources }: Reported): Enforcer[] {
  // A session that has only asked to compact has no source yet.
  const unreported = listSources(sources).length === 0;
  return known.filter(({ via }) => unreported || (via ?? "direct") in sources);
}

export async function enforcersOf(scope: Scope, session: Reported): Promise<Enforcer[]> {
  return reaching(await listEnforcers(scope, session.agent), session);
}

/** Whether one of these is connected and can enforce `kind`, or anything at all. */
export function canEnforce(known: Enforcer[], kind?: DirectiveKind): boolean {
  return known.some(({ connected, can }) => connected && (kind === undefined || can.includes(kind)));
}

export async function isEnforceable(scope: Scope, session: Reported, kind: DirectiveKind): Promise<boolean> {
  return canEnforce(await enforcersOf(scope, session), kind);
}
