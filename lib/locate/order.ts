import { and, eq } from "drizzle-orm";
import { type DirectiveRecord, locates } from "@/db/schema";
import type { LocateOrder } from "@/lib/contract/locate";
import type { Scope } from "@/lib/runtime/runtime";

/** Null for another kind of directive. */
export async function locateOrderOf({ db }: Scope, directive: DirectiveRecord): Promise<LocateOrder | null> {
  if (directive.kind !== "locate") return null;
  const [search] = await db
    .select()
    .from(locates)
    .where(and(eq(locates.sessionId, directive.sessionId), eq(locates.directiveId, directive.id)));
  return search?.budget ? { budget: search.budget, holder: search.holder, thorough: search.thorough } : null;
}
