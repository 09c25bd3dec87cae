import { createHash } from "node:crypto";
import { and, eq, type SQL, sql } from "drizzle-orm";
import { isAnyOf } from "@/db/bulk";
import { events, lineages, purgedTexts, type SessionRecord, toStoredText } from "@/db/schema";
import type { Tx } from "@/lib/runtime/runtime";
import type { NewEvent } from "./append";
import { messagesOf } from "./messages";

/** `agentsIdOf`, in a query: the same for a message and for every copy that a successor carried over. */
export const AGENTS_ID: SQL<string> = sql`coalesce(${events.detail} ->> 'originalId', ${events.id})`;

// The same digest, taken by the database of what it holds and by us of what arrives.
const STORED_DIGEST = sql`encode(sha256(convert_to(content, 'UTF8')), 'hex')`;
const digestOf = (text: string): string => createHash("sha256").update(toStoredText(text)).digest("hex");

/** A later "ok" or "好的" is a new message, not a purged one come back. */
export const LONGEST_COMMONPLACE = 4;

/** Notes the digests of a session's messages before they are erased, apart from those that `spared` selects. */
export async function rememberPurged(tx: Tx, session: SessionRecord, spared: SQL | undefined): Promise<void> {
  const distinctive = sql`length(content) > ${LONGEST_COMMONPLACE}::int`;
  const digests = (where: SQL | undefined): SQL =>
    sql`select ${events.lineageId}, ${STORED_DIGEST}
      from ${events}, unnest(array[${events.text}, ${events.args}]) as content where ${and(where, distinctive)}`;
  await tx.db.execute(sql`
    insert into ${purgedTexts} (lineage_id, digest)
    ${digests(messagesOf(session.id))} except ${digests(spared)}
    on conflict do nothing`);
  await tx.db.update(lineages).set({ everPurged: true }).where(eq(lineages.id, session.lineageId));
}

export function dropText(event: NewEvent): void {
  event.text = null;
  event.args = null;
  event.evidence = null;
}

/** Takes the text out of arriving messages that were purged from this lineage before. */
export async function dropPurgedText(tx: Tx, lineageId: string, arriving: NewEvent[]): Promise<void> {
  const contents = arriving.flatMap(({ text, args }) => [text || [], args || []].flat());
  const digests = new Map(contents.map((content) => [content, digestOf(content)]));
  if (digests.size === 0) return;
  const known = await tx.db
    .select({ digest: purgedTexts.digest })
    .from(purgedTexts)
    .where(and(eq(purgedTexts.lineageId, lineageId), isAnyOf(purgedTexts.digest, digests.values())));
  const purged = new Set<string | undefined>(known.map(({ digest }) => digest));
  const wasPurged = (content: string | null): boolean => content !== null && purged.has(digests.get(content));
  for (const event of arriving) {
    if (wasPurged(event.text || event.args)) dropText(event);
    else if (wasPurged(event.args)) event.args = null;
  }
}
