import { expect, onTestFinished, test } from "vitest";
import { NOTICES } from "@/lib/contract/notices";
import { startFakeWebhook } from "@/test/fake-alert-receivers";
import { HermesSession } from "@/test/hermes";
import {
  adoptedAfter,
  checkIntegrity,
  connectedHome,
  filesWith,
  historyOf,
  leaseTurn,
  putFile,
  startWriter,
} from "@/test/hermes-enforced";
import { proseOf } from "@/test/prose";
import { serverForFile } from "@/test/server";

const server = serverForFile();

const WORD = "qzxjvkpoisonword";
const POISON = `${proseOf(1, 400)} ${WORD} ${proseOf(2, 900, "chinese")} ${proseOf(3, 1500)}`;
const MARKS = [WORD.slice(3), POISON.slice(-60), proseOf(2, 900, "chinese").slice(20, 30)];
const PATIENTLY = { timeout: 40_000, interval: 100 };

test("incident A: alerted, rebuilt, purged, unfindable, and erased again after the rows are put back", async () => {
  const pager = await startFakeWebhook();
  onTestFinished(() => pager.close());
  await server.admin("POST /alerts/destinations", {
    body: { kind: "webhook", name: "pager", url: pager.url },
  });
  const { home, pass, sessionsOf, order } = await connectedHome(server);
  const bystander = home.session();
  const stopWriter = await startWriter(home, bystander.id);
  /** The concurrent writer may make any one pass give way. */
  const settled = <T>(look: () => T) => expect.poll(() => pass().then(look), PATIENTLY);

  const chat = home.chat("weixin", "freight", { title: "Rates for the Ningbo shipment" });
  chat.user("Find last week's rates to Hamburg.");
  chat.uses("terminal", { command: "cat rates.txt" }, proseOf(4, 20_000), 33_123);
  chat.says("A forty-foot box was 2,450 dollars.", 40_000);
  const release = leaseTurn(home, chat.id);
  chat.user("Is the port open today?").uses("browser_snapshot", {}, POISON, 243_354);
  chat.fails().fails().fails();
  const rows = home.db.all("SELECT * FROM messages WHERE session_id = ?", chat.id);
  putFile(home.dir, `sessions/request_dump_${chat.id}_20270102_110312_000001.json`, JSON.stringify(rows));
  putFile(home.dir, `cache/spillover/${rows.at(-1).tool_call_id}.txt`, POISON);

  const other = home.chat("feishu").user("What did we learn about the port?");
  const hits = [
    { session_id: chat.id, snippet: `>>>${WORD}<<<`, messages: [{ role: "tool", content: POISON }] },
    { session_id: bystander.id, snippet: "heartbeat 1" },
  ];
  other.uses("session_search", { query: "port" }, JSON.stringify({ success: true, results: hits }));
  const reader = home.chat("feishu").user("Look at the port's page.");
  reader.uses("web_extract", {}, JSON.stringify({ page: `${proseOf(5, 300)} ${POISON}` }));

  await settled(() => pager.alerts.map(({ title }) => title).join()).toMatch(/refus|poison/i);
  expect(adoptedAfter(home, chat)).toBeUndefined();

  release();
  await settled(() => adoptedAfter(home, chat)).toBeDefined();
  const successor = new HermesSession(home, { id: adoptedAfter(home, chat) });
  const opening = historyOf(home, successor.id);
  expect(opening[0]).toEqual(["user", expect.stringContaining("replaced by the summary")]);
  expect(opening.at(-1)).toEqual(["user", "Is the port open today?"]);
  expect(JSON.stringify(opening)).not.toContain(WORD);

  successor.user("Hello?").says("I could not read that page.", 34_000);
  const rebuildOf = async () => (await sessionsOf(chat))[0].directives.find(({ kind }) => kind === "rebuild");
  await settled(rebuildOf).toMatchObject({ state: "verified", issuedBy: { type: "policy" } });
  expect((await sessionsOf(chat)).map(({ status }) => status)).toEqual(["rebuilt", "active"]);
  const params = { id: (await rebuildOf()).snapshotId };
  expect(JSON.stringify(await server.admin("GET /snapshots/:id/messages", { params }))).toContain(WORD);
  await settled(() => home.search(WORD)).toEqual([]);

  putFile(home.dir, "memories/MEMORY.md", `- The port: ${POISON.slice(0, 160)}`);
  putFile(home.dir, "memories/USER.md", "- Prefers short answers, and rates in dollars.");
  const purge = await order("purge", chat, 0);
  await settled(purge).toMatchObject({ state: "applied" });
  expect((await purge()).detail).toContain("Not cleaned, to check by hand: memories/MEMORY.md.");

  function expectUnfindable() {
    expect(historyOf(home, chat.id)).toEqual([]);
    expect([...home.search(WORD), ...home.search(WORD, "messages_fts_trigram")]).toEqual([]);
    for (const mark of [...MARKS, "Ningbo shipment"]) expect(filesWith(home, mark)).toEqual([]);
  }
  expectUnfindable();
  const [search, page] = [other, reader].map(({ id }) => JSON.parse(historyOf(home, id).at(-1)[1]));
  expect(search.results).toEqual([{ session_id: chat.id, removed: expect.any(String) }, hits[1]]);
  expect(page.page).toContain(proseOf(5, 300).slice(0, 250));
  expect(page.page).toContain(NOTICES.spans);
  expect(historyOf(home, successor.id).slice(0, -2)).toEqual(opening);

  for (const row of rows) home.insert("messages", row);
  expect(home.search(WORD)).toHaveLength(1);
  await server.admin("POST /watchdog/run", { body: {} });
  const forgetOf = async () => (await sessionsOf(chat))[0].directives.find(({ kind }) => kind === "forget");
  await settled(forgetOf).toMatchObject({
    state: "applied",
    detail: expect.stringContaining("Erased 7 messages"),
  });
  expectUnfindable();

  const written = await stopWriter();
  expect(historyOf(home, bystander.id)).toHaveLength(written);
  expect(checkIntegrity(home)).toEqual([]);
});
