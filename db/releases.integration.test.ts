import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "@/lib/paths";
import { gatewayForFile } from "@/test/gateway";
import { everyReply } from "@/test/replies";
import { MIGRATIONS_FOLDER, migrate } from "./migrate";
import { openStorage } from "./open";

// Each file holds the rows that a release stored, what its API showed of them, and what its gateway sent.
const RELEASES = join(PACKAGE_ROOT, "test/releases");
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const { shared, agent, lastRequest } = gatewayForFile();

async function leaveAsReleased({ config, log }, { migrations, tables, sequences }) {
  const folder = join(config.dataDir, "migrations");
  cpSync(MIGRATIONS_FOLDER, folder, { recursive: true });
  const entries = readJson(folder, "meta/_journal.json").entries.slice(0, migrations);
  writeFileSync(join(folder, "meta/_journal.json"), JSON.stringify({ entries }));

  const { db, close } = await openStorage({ ...config, log });
  await db.execute(sql`drop schema public, drizzle cascade`);
  await db.execute(sql`create schema public`);
  await migrate(db, folder);
  for (const [name, rows] of Object.entries(tables)) {
    const table = sql.identifier(name);
    await db.execute(sql`insert into ${table} overriding system value
      select * from json_populate_recordset(null::${table}, ${JSON.stringify(rows)}::text::json)`);
  }
  for (const [name, value] of Object.entries(sequences))
    await db.execute(sql`select setval(${name}::text::regclass, ${value})`);
  await close();
}

test.each(readdirSync(RELEASES))("what release %s stored opens whole, and its repairs hold", async (file) => {
  const release = readJson(RELEASES, file);
  const { server } = shared;
  await server.restart(() => leaveAsReleased(server.runtime, release));

  for (const [id, { session, texts }] of Object.entries(release.shown)) {
    expect(await server.admin("GET /sessions/:id", { params: { id } })).toMatchObject(session);
    const { items } = await server.admin("GET /sessions/:id/messages", { params: { id } });
    expect(items.map(({ text }) => text)).toEqual(texts);
  }
  expect(await (await everyReply(server, "Good morning."))()).toContain("GET /search");

  for (const { session, history, sent } of release.clients) {
    const lineage = release.tables.lineages.find(({ external_id }) => external_id === session);
    const { post } = await agent("feishu", await server.key("agent", lineage.agent));
    const system = { role: "system", content: "You are a freight agent." };
    const question = { role: "user", content: "Anything else?" };
    const reply = await post({ messages: [system, ...history, question] }, { "x-session-id": session });
    expect(reply.status).toBe(sent ? 200 : 400);
    if (sent) expect(JSON.parse(lastRequest().body).messages).toEqual([...sent, history.at(-1), question]);
  }
});
