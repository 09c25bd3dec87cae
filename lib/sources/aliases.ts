import { and, eq } from "drizzle-orm";
import { sessionAliases } from "@/db/schema";
import type { Incoming } from "@/lib/ingest/parse";
import type { Scope, Tx } from "@/lib/runtime/runtime";
import { lineageKey } from "@/lib/sessions/lineage";

/** The first session to claim an alias keeps it. */
export async function noteAliases(tx: Tx, arriving: Incoming[]): Promise<void> {
  const claims = new Map<string, typeof sessionAliases.$inferInsert>();
  for (const { agent, alias, externalId } of arriving) {
    if (alias) claims.set(lineageKey({ agent, externalId: alias }), { agent, alias, externalId });
  }
  if (claims.size > 0)
    await tx.db
      .insert(sessionAliases)
      .values([...claims.values()])
      .onConflictDoNothing();
}

export async function sessionKnownAs(
  { db }: Scope,
  agent: string,
  alias: string,
): Promise<string | undefined> {
  const [known] = await db
    .select()
    .from(sessionAliases)
    .where(and(eq(sessionAliases.agent, agent), eq(sessionAliases.alias, alias)));
  return known?.externalId;
}
