import { sql } from "drizzle-orm";
import { bigserial, boolean, index, integer, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import type { Finding, Impasse, Locate } from "@/lib/contract/locate";
import type { ErrorClass } from "@/lib/diagnose/errors/classes";
import { instant, wholeNumber } from "./columns";
import { sessions } from "./sessions";

/** The server's own reasons for giving a search up. */
export type Abandonment = "unclaimed" | "silent" | "withdrawn";

/** The searches for a culprit. They hold no text. */
export const locates = pgTable(
  "locates",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    sessionId: uuid()
      .notNull()
      .references(() => sessions.id),
    /** The refused request, and the last accepted one before it. */
    refusalSeq: wholeNumber().notNull(),
    acceptedSeq: wholeNumber(),
    errorClass: text().$type<ErrorClass>().notNull(),
    /** This and the budget are null where no probe was needed. */
    directiveId: uuid(),
    holder: text(),
    budget: integer(),
    /** It was ordered to confirm whatever it finds. */
    thorough: boolean().notNull().default(false),
    state: text().$type<Locate["state"]>().notNull(),
    probes: integer().notNull(),
    candidates: integer(),
    /** Unless the state is `found`, they are no more than leads. */
    findings: jsonb().$type<Finding[]>().notNull(),
    together: boolean().notNull(),
    confirmed: boolean().notNull().default(false),
    impasse: text().$type<Impasse | Abandonment>(),
    startedAt: instant().notNull(),
    heardAt: instant().notNull(),
    finishedAt: instant(),
  },
  (table) => [index().on(table.sessionId, table.id), index().on(table.heardAt).where(sql`state = 'running'`)],
);
export type LocateRecord = typeof locates.$inferSelect;
