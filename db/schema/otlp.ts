import { sql } from "drizzle-orm";
import { customType, index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Step } from "@/lib/otlp/step";
import type { Node } from "@/lib/otlp/trace";
import { freeText, instant, wholeNumber } from "./columns";

/** JSON that is only ever read whole. As text it can hold the NULs and lone surrogates that `jsonb` refuses. */
const jsonText = <Data>() =>
  customType<{ data: Data; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => JSON.stringify(value),
    fromDriver: (stored) => JSON.parse(stored),
  })();

/** The outline of a recent OpenTelemetry trace. Whoever adds to the trace first locks this row. */
export const traces = pgTable(
  "traces",
  {
    /** The agent's name and the trace's id, so that one agent cannot add to another's trace. */
    key: text().primaryKey(),
    agent: text().notNull(),
    nodes: jsonText<Node[]>().notNull(),
    seenAt: instant().notNull(),
    /** Set while some of its spans wait to learn their session. */
    waitingSince: instant(),
    waitingChars: wholeNumber().notNull(),
  },
  (table) => [index().on(table.seenAt), index().on(table.agent).where(sql`waiting_since is not null`)],
);

/** Spans that were acknowledged before their session was known, without their text. */
export const waitingSpans = pgTable(
  "waiting_spans",
  { traceKey: text().notNull(), spanId: text().notNull(), step: jsonText<Step>().notNull() },
  (table) => [primaryKey({ columns: [table.traceKey, table.spanId] })],
);

/** Their text, once for each trace however often it is resent. A purge deletes it. */
export const waitingTexts = pgTable(
  "waiting_texts",
  {
    traceKey: text().notNull(),
    /** A message's hash, or the span and the field that it came from. */
    ref: text().notNull(),
    agent: text().notNull(),
    heldAt: instant().notNull(),
    text: freeText().notNull(),
  },
  (table) => [primaryKey({ columns: [table.traceKey, table.ref] }), index().on(table.agent)],
);
