import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { incidents } from "@/db/schema";
import { SOURCES } from "@/lib/contract/vocabulary";
import { reading } from "@/lib/runtime/runtime";
import { findSession } from "@/lib/sessions/lineage";
import { CONTENT_RISK, Reporter, STOPPED } from "@/test/reporter";
import { serverForFile } from "@/test/server";
import { reconcile } from "./reconcile";

const server = serverForFile();
const MINUTE = 60_000;

/** Reporters of one session, each with ids of its own and a clock a little off. */
async function witnesses(...sources) {
  const { api } = await server.key("agent");
  const reporters = sources.map(
    (source) => new Reporter(server, api, source === "direct" ? {} : { via: source }),
  );
  return reporters.map((reporter, index) => {
    const add = reporter.add.bind(reporter);
    let count = 0;
    return Object.assign(reporter, {
      externalId: reporters[0].externalId,
      clock: Date.now() - 60 * MINUTE - index * 300,
      add: (event) => add({ id: `${sources[index]}-${++count}`, ...event }),
    });
  });
}

async function account(reporter) {
  const { id, messageCount, weight, health, lastError } = await reporter.session();
  const { vitals } = await findSession(reading(server.runtime), id);
  const incidents = (await reporter.incidents()).map(({ kind, count }) => [kind, count]);
  return { messageCount, weight, health, repeats: lastError?.repeats, spend: vitals.spend, incidents };
}

const sendOne = ({ api, unsent }) => api("POST /events", { body: { events: unsent.splice(0, 1) } });

const ORDERS = {
  "the better first": async (better, lesser) => [await better.send(), await lesser.send()],
  "the lesser first": async (better, lesser) => [await lesser.send(), await better.send()],
  "in one batch": (better, lesser) => {
    lesser.unsent.push(...better.unsent);
    return lesser.send();
  },
  "event by event": async (better, lesser) => {
    while (better.unsent.length > 0) await sendOne(lesser).then(() => sendOne(better));
  },
};

describe.each(SOURCES.slice(1).map((source, index) => [SOURCES[index], source]))(
  "%s beside %s",
  (...pair) => {
    test("counts as the better alone does, in any order", async () => {
      const [alone] = await witnesses(pair[0]);
      await alone.poisonedBy("a notice").send();
      const expected = await account(alone);
      expect(expected).toMatchObject({ messageCount: 4, incidents: [["poisoned", 1]] });

      for (const [order, deliver] of Object.entries(ORDERS)) {
        const [better, lesser] = await witnesses(...pair);
        await deliver(better.poisonedBy("a notice"), lesser.poisonedBy("a notice, in the lesser's words"));
        expect(await account(better), order).toEqual(expected);
        expect((await better.session()).sources).toEqual(pair);
      }
      expect(await server.tablesHolding("the lesser's words")).toEqual([]);
    });
  },
);

test("a session that stops using the better source goes on under the other", async () => {
  const [direct, connector] = await witnesses("direct", "connector");
  await direct.turn("First?", "First.").send();
  expect(await connector.turn("First?", "First.").send()).toMatchObject({ accepted: 0, duplicates: 3 });
  connector.clock += 2 * MINUTE;
  await connector.user("Second?").refused(CONTENT_RISK).send();
  expect(await account(direct)).toMatchObject({ messageCount: 3, incidents: [["poisoned", 1]] });
});

test.each(["before", "after"])(
  "an import %s the gateway's first call keeps the earlier calls, and the history that was resent is held once",
  async (when) => {
    const [gateway, file] = await witnesses("direct", "file");
    file.turn("Compacted?", "Yes.").add({ type: "compaction", messageIds: ["file-1", "file-3"] });
    file.clock += 2 * MINUTE;
    file.turn("Old?", "Old.");
    gateway.clock = file.clock += 10 * MINUTE;
    gateway
      .user("Old?", { hash: "a" })
      .assistant("Old.", { hash: "b" })
      .user("New?", { hash: "c" })
      .accepted();
    file.user("New?").accepted();
    const [first, second] = when === "before" ? [file, gateway] : [gateway, file];
    const log = [...file.unsent];
    await first.send({ backfill: String(first === file) });
    await second.send({ backfill: String(second === file) });

    const { messageCount, spend } = await account(gateway);
    expect({ messageCount, calls: spend.calls }).toEqual({ messageCount: 3, calls: 3 });
    const again = await file.api("POST /events", { query: { backfill: "true" }, body: { events: log } });
    expect(again.accepted).toBe(0);
  },
);

test("a source that reports only messages leaves the calls to another", async () => {
  const [direct, otlp] = await witnesses("direct", "otlp");
  await direct.user("Hello").send();
  await otlp.user("Hello").accepted(700).send();
  expect(await account(direct)).toMatchObject({ messageCount: 1, weight: { tokens: 700 } });
});

test("a call that a plugin stopped counts, though the gateway was watching", async () => {
  const [direct, plugin] = await witnesses("direct", "plugin");
  await direct.turn("Hello", "Hi").send();
  await direct.act("quarantine");
  await plugin.turn("Hello", "Hi").refused(STOPPED).send();
  expect((await direct.session()).directives).toMatchObject([{ state: "verified" }]);
});

test("the gateway's events cost no query, alone or beside a source that it has always covered", async () => {
  const at = Date.now();
  const direct = { history: at - MINUTE, requests: at - MINUTE };
  const arriving = [{ id: "m", at, type: "message", hash: "h", carried: null, detail: null }];
  const noDatabase = null;
  for (const sources of [{ direct }, { direct, connector: { history: 0, requests: 0 } }])
    expect(await reconcile(noDatabase, { sessions: [{ sources }] }, arriving)).toBeNull();
});

test("a snapshot keeps its messages when a better source tells them again", async () => {
  const [direct, plugin] = await witnesses("direct", "plugin");
  await plugin.turn("Keep this?", "Kept.").send();
  await plugin.act("quarantine");
  await direct.turn("Keep this?", "Kept.").send();
  const [{ id }] = (await direct.session()).snapshots;
  expect((await server.admin("GET /snapshots/:id/messages", { params: { id } })).items).toHaveLength(2);
});

test("a purged session takes no text from a later import", async () => {
  const [direct, file] = await witnesses("direct", "file");
  await direct.turn("The vault code is 4417.", "Noted.").send();
  await direct.act("purge", { confirm: direct.externalId });
  file.clock -= 10 * MINUTE;
  await file.turn("Earlier: the vault code is 4417.", "Noted.").send({ backfill: "true" });
  expect(await server.tablesHolding("vault code")).toEqual([]);
});

test.each([0, 1])(
  "the connector's channel stands against a later and an earlier one (order %i)",
  async (first) => {
    const both = await witnesses("direct", "connector");
    both[0].user("Hi", { channel: "default" }).accepted(1, { channel: "default" });
    both[1].user("Hi", { channel: "weixin", label: "Shipping" });
    await both[first].send();
    await both[1 - first].send();
    const reply = await both[0].assistant("Hello", { channel: "default" }).send();
    expect(reply.channels).toEqual([{ session: both[0].externalId, channel: "weixin" }]);
    expect(await both[0].session()).toMatchObject({ channel: "weixin", label: "Shipping" });
  },
);

test("old history leaves nobody waiting, and nothing later acts on it until the agent speaks", async () => {
  const [file] = await witnesses("file");
  file.common.channel = "archive";
  const log = [...file.tool("x".repeat(5000)).poisonedBy("a notice").unsent];
  await file.send({ backfill: "true" });
  const policy = { guard: { chars: 2000 }, atLine: "rebuild", onPoison: "quarantine" };
  await server.admin("PUT /policies/:channel", { params: { channel: "archive" }, body: policy });
  await file.api("POST /events", { body: { events: log } });
  await server.admin("POST /watchdog/run", { body: {} });

  const waiting = async () =>
    (await server.admin("GET /overview")).waiting.map(({ session }) => session.externalId);
  expect(await file.session()).toMatchObject({ health: "poisoned", waitingSince: null, directives: [] });
  const { id } = await file.session();
  const raised = await server.runtime.db.select().from(incidents).where(eq(incidents.sessionId, id));
  expect(raised.map(({ alertedAt }) => alertedAt)).toEqual([null, null]);
  expect(await waiting()).not.toContain(file.externalId);

  await file.user("Hello?").refused(CONTENT_RISK).send();
  expect((await file.session()).status).toBe("quarantined");
  expect((await file.session()).waitingSince).not.toBeNull();
});
