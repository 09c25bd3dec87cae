import { sql } from "drizzle-orm";
import { boolean, integer, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import fc from "fast-check";
import pino from "pino";
import { expect, it, onTestFinished } from "vitest";
import { testDatabase } from "@/test/database";
import { insertMany } from "./bulk";
import { openStorage } from "./open";
import { freeText, instant } from "./schema/columns";

const samples = pgTable("samples", {
  place: integer(),
  name: text(),
  said: freeText(),
  detail: jsonb(),
  flag: boolean(),
  at: instant(),
});
const names = pgTable("samples", { name: text() });

const awkward = (...more: string[]) =>
  fc.string({
    unit: fc.constantFrom("a", "货", "😀", "\\", '"', "\n", "\x1d", "\x1e", "\x1f", "NULL", ...more),
  });
const row = fc.record({
  name: fc.option(awkward()),
  said: fc.option(awkward("\0", "\ud800", "\uFDD0")),
  detail: fc.option(fc.record({ note: awkward() }, { noNullPrototype: true })),
  flag: fc.option(fc.boolean()),
  at: fc.option(fc.integer({ min: 946_684_800_000, max: 4_102_444_800_000 })),
});

it("stores any rows exactly, whatever their text holds", async () => {
  const database = await testDatabase();
  const { db, close } = await openStorage({ ...database.options, log: pino({ level: "silent" }) });
  onTestFinished(() => close().then(database.drop));
  await db.execute(
    sql`create table samples (place int, name text, said text, detail jsonb, flag boolean, at timestamptz(3))`,
  );

  const storedExactly = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 4 }), async (given) => {
    const rows = given.map((values, place) => ({ place, ...values }));
    await db.execute(insertMany(samples, rows));
    expect(await db.select().from(samples).orderBy(samples.place)).toEqual(rows);
    await db.delete(samples);
  });
  await fc.assert(storedExactly, { seed: 7, numRuns: 150 });

  await db.execute(insertMany(names, [{ name: "" }]));
  expect(await db.select().from(names)).toEqual([{ name: "" }]);
});
