import { eq } from "drizzle-orm";
import { type DirectiveRecord, type LocateRecord, locates, type SessionRecord } from "@/db/schema";
import { reviseDirective, settleDirective } from "@/lib/directives/lifecycle";
import type { Tx } from "@/lib/runtime/runtime";
import { reviseFingerprints } from "@/lib/shield/keep";
import { explainFound, explainSearch } from "./explain";
import { retractOverturned } from "./retract";

export function isOpen({ state }: DirectiveRecord): boolean {
  return state === "pending" || state === "applied";
}

/** Stores how a search stands, and settles its directive if it has ended. The session must be locked. */
export async function advanceSearch(
  tx: Tx,
  session: SessionRecord,
  directive: DirectiveRecord,
  news: LocateRecord,
): Promise<void> {
  const search = { ...news, heardAt: tx.now, finishedAt: news.state === "running" ? null : tx.now };
  await tx.db.update(locates).set(search).where(eq(locates.id, search.id));
  tx.changed("sessions", session.id);
  if (search.state === "running" || !isOpen(directive)) return;

  await retractOverturned(tx, session, search);
  if (search.state === "inconclusive") {
    const state = directive.state === "pending" ? "expired" : "failed";
    return settleDirective(tx, directive, state, explainSearch(search));
  }
  const detail = explainFound(search.findings, search);
  await reviseDirective(tx, directive, { detail });
  await settleDirective(tx, directive, "verified", detail);
  await reviseFingerprints(tx, session);
}
