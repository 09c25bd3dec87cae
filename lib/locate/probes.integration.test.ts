import { EventEmitter, once } from "node:events";
import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { events } from "@/db/schema";
import { NOTICES } from "@/lib/contract/notices";
import { stringsIn } from "@/lib/demo/provider/wire";
import { MINUTE } from "@/lib/runtime/time";
import { PROVIDER_KEY } from "@/test/chat-app";
import { PROTOCOLS, ROUTES, wireAgentsForFile } from "@/test/wire-agent";
import { imageBlock } from "@/test/wire-histories";

const { shared, start, rule } = wireAgentsForFile();

let marks = 0;
/** A passage of its own for each test, so that no earlier test's fingerprints shield it. */
const marked = () => `MARKED-${++marks}-PASSAGE`;
const excerpts = ({ culprits }) => culprits.map(({ message }) => message.excerpt);
const limited = (seconds) => ({ status: 429, headers: { "retry-after": String(seconds) } });

/** An agent that worked until its latest tool result. */
async function poisoned(protocol?, via?, turns = 2) {
  const passage = marked();
  rule({ refuses: [passage] });
  const agent = await start(protocol, via);
  await agent.work(turns).user("Good morning.").accepted();
  const refused = await agent.user("Any news?").tool(passage).refused();
  return { agent, passage, refused };
}

/** An agent whose provider turns against what it had long accepted. */
async function overtaken(rules, protocol?, via?, turns = 3) {
  const agent = await start(protocol, via);
  await agent.work(turns).user("Good morning.").accepted();
  rule(rules);
  await agent.user("Go on.").refused();
  return agent;
}

describe.each(ROUTES)("on %s through the %s", (protocol, via) => {
  test("probes only leave things out, are valid, ask for the least, and leave no trace", async () => {
    const { agent, passage, refused } = await poisoned(protocol, via);
    const { weight, messageCount, id } = await agent.operator.session();
    const eventCount = () => shared.server.runtime.db.$count(events, eq(events.sessionId, id));
    const recorded = await eventCount();

    const found = await agent.locate();
    expect(found).toMatchObject({ state: "found", probes: found.sent.length, together: false });
    expect(found.culprits).toMatchObject([
      { index: agent.last, by: "probes", message: { excerpt: passage } },
    ]);
    expect(found.probes).toBeLessThanOrEqual(4);

    const allowed = new Set([...stringsIn(JSON.parse(refused)), "omitted", '{"notice":"omitted"}']);
    for (const { body, status } of found.sent) {
      const probe = JSON.parse(body);
      expect([...stringsIn(probe)].filter((text) => !allowed.has(text))).toEqual([]);
      expect(status).toBe(body.includes(passage) ? 400 : 200);
      expect(probe.model).toBe("fake-1");
      expect(probe.max_tokens ?? probe.max_output_tokens).toBe(protocol === "responses" ? 16 : 1);
    }
    expect(await agent.operator.session()).toMatchObject({ weight, messageCount, health: "poisoned" });
    expect(await eventCount()).toBe(recorded);
    expect(await agent.cured()).toBe(refused.replace(passage, NOTICES.text));
  });
});

test("two that fail only together are both named", async () => {
  const agent = await overtaken({ refusesTogether: [["Record 0.", "Answer 2."]] }, "messages", "sdk");
  const found = await agent.locate();
  expect(excerpts(found)).toEqual(["Record 0.", "Answer 2."]);
  expect(found).toMatchObject({ together: true, explanation: expect.stringContaining("only together") });
  await agent.cured();
});

describe.each(PROTOCOLS)("on %s", (protocol) => {
  test("several culprits, old and new, are all found", async () => {
    const agent = await overtaken({ refuses: ["Question 0?", "Record 2.", "Go on."] }, protocol);
    const found = await agent.locate();
    expect(excerpts(found)).toEqual(["Question 0?", "Record 2.", "Go on."]);
    expect(found.together).toBe(false);
    expect((await agent.cured()).split(NOTICES.text)).toHaveLength(4);
  });

  test.each([
    ["system prompt", "a freight agent", null],
    ["tool definitions", "Looks a booking up", "definitions"],
  ])("one in the %s is named, and left to the agent", async (_, passage, tool) => {
    const agent = await overtaken({ refuses: [passage] }, protocol);
    const found = await agent.locate();
    const index = protocol === "chat" && !tool ? 0 : null;
    expect(found.culprits).toMatchObject([{ index, edit: null, message: { role: "system", tool } }]);
    expect(found.explanation).toContain("Only the agent can change");
    await expect(agent.operator.act("excise")).rejects.toMatchObject({ status: 409 });
  });

  test("one in a call's arguments is cut out of them, and the call keeps its result", async () => {
    const passage = marked();
    rule({ refuses: [passage], picky: true });
    const agent = await start(protocol);
    const args = { query: passage };
    await agent
      .user("Search.")
      .tool("No match.", protocol === "messages" ? args : JSON.stringify(args))
      .refused();
    expect((await agent.locate()).culprits).toMatchObject([{ index: agent.last - 1 }]);
    expect(await agent.cured()).toContain("No match.");
  });

  test("an attachment behind an empty 400 is blamed without the words beside it", async () => {
    rule({ refusesImages: true });
    const agent = await start(protocol);
    await agent.work(2).user("Good morning.").accepted();
    await agent.user([agent.wire.text("What is this?"), imageBlock(protocol)]).refused();
    expect((await agent.locate()).culprits).toMatchObject([{ edit: { kind: "media", count: 1 } }]);
    expect(await agent.cured()).toContain("What is this?");
  });
});

describe("among 316 messages", () => {
  test.each([
    ["chat", "gateway", "Question 0?", 12],
    ["responses", "gateway", "Record 41.", 12],
    ["messages", "sdk", "Answer 77.", 12],
    ["messages", "gateway", "Any news?", 4],
    ["responses", "sdk", "Ningbo", 4],
    ["chat", "sdk", "Fog at the port.", 4],
  ])("on %s through the %s, %j takes at most %i probes", async (protocol, via, passage, most) => {
    rule({ refuses: [passage] });
    const agent = (await start(protocol, via)).work(78).user("Good morning.").user("Any news?");
    await agent
      .tool("Fog at the port.", protocol === "messages" ? { at: "Ningbo" } : '{"at":"Ningbo"}')
      .refused();
    expect(agent.history).toHaveLength(316);
    const found = await agent.locate();
    expect(excerpts(found)).toEqual([expect.stringContaining(passage)]);
    expect(found.sent.length).toBeLessThanOrEqual(most);
    expect((await agent.cured()).split(NOTICES.text)).toHaveLength(2);
  });
});

test.each([0, 12])(
  "among 317 messages, with 13 parallel results, result %i takes 4 probes",
  async (guilty) => {
    const passage = marked();
    rule({ refuses: [passage] });
    const agent = await start("responses");
    await agent.work(72).user("Good morning.").accepted();
    const ids = Array.from({ length: 13 }, (_, call) => `parallel_${call}`);
    const results = ids.map((id, call) => agent.wire.result(id, call === guilty ? passage : `Page ${call}.`));
    await agent
      .user("Any news?")
      .add(...ids.map((id) => agent.wire.call(id)), ...results)
      .refused();
    const found = await agent.locate();
    expect(excerpts(found)).toEqual([passage]);
    expect(found.sent).toHaveLength(4);
  },
);

describe("what is new since the last accepted request is tried first", () => {
  test("though the agent's apologies have buried it", async () => {
    const { agent, passage } = await poisoned("chat", "gateway", 30);
    for (let turn = 0; turn < 5; turn++)
      await agent.assistant(`Sorry (${turn}).`).user(`Hello? (${turn})`).refused();
    expect((await agent.known()).explanation).toContain(
      "began with 4 messages that the last accepted request",
    );
    const found = await agent.locate();
    expect(excerpts(found)).toEqual([passage]);
    expect(found.probes).toBeLessThanOrEqual(4);
  });

  test("though it is in the system prompt", async () => {
    const passage = marked();
    rule({ refuses: [passage] });
    const agent = await start("messages", "sdk");
    await agent.work(30).user("Good morning.").accepted();
    agent.system += passage;
    await agent.user("Go on.").refused();
    expect((await agent.known()).explanation).toContain("a change to the system prompt or the tools");
    const found = await agent.locate();
    expect(found.culprits).toMatchObject([{ message: { role: "system" } }]);
    expect(found.probes).toBeLessThanOrEqual(4);
  });
});

test("where receipts stand for old results, the right message is still named", async () => {
  const passage = marked();
  rule({ refuses: [passage] });
  const body = { budget: { mode: "eager" } };
  await shared.server.admin("PUT /policies/:channel", { params: { channel: "thrifty" }, body });
  const agent = await start("chat", "gateway", "thrifty");
  for (let page = 0; page < 6; page++) agent.user("Next.").tool(`Page ${page}. ${"cargo ".repeat(2000)}`);
  await agent.accepted();
  expect(await agent.user("Next.").tool(passage).refused()).not.toContain("Page 0. cargo cargo");
  expect((await agent.locate()).culprits).toMatchObject([
    { index: agent.last, message: { excerpt: passage } },
  ]);
  await agent.cured();
});

test("a dry run shows the likely cost, and sends nothing", async () => {
  const passage = marked();
  rule({ refuses: [passage] });
  const agent = await start();
  agent.settings.model = "gpt-4o";
  await agent.user("cargo ".repeat(10_000)).accepted();
  await agent.user(passage).refused();
  const sent = shared.provider.requests.length;

  const { directive, effects, locate } = await agent.operator.act("locate", { dryRun: true, budget: 10 });
  const { likelyTokens, likelyUsd, mostUsd, heldUntil, ...probes } = locate.cost;
  expect(probes).toEqual({ likelyProbes: 4, mostProbes: 10 });
  expect(likelyTokens / 4).toBeCloseTo(15_000, -3);
  expect(likelyUsd).toBeCloseTo((likelyTokens * 2.5) / 1e6);
  expect(mostUsd).toBeCloseTo(likelyUsd * 2.5);
  expect(Date.parse(heldUntil)).toBeLessThanOrEqual(Date.now() + 30 * MINUTE);
  expect(effects[0]).toContain("About 4 probes, and at most 10");
  expect(directive).toBeNull();
  expect((await agent.operator.session()).directives).toEqual([]);
  expect(shared.provider.requests).toHaveLength(sent);
});

test("progress is shown while a probe is out, and a second search is refused", async () => {
  const agent = await overtaken({ refuses: ["Record 4."] }, "chat", "gateway", 10);
  const gate = new EventEmitter();
  const opened = once(gate, "open");
  rule({ answer: () => opened.then(() => "Noted.") });
  await agent.operator.act("locate");
  await agent.reaches({
    state: "running",
    budget: 40,
    probes: expect.toSatisfy((probes) => probes > 0),
    candidates: expect.toSatisfy((candidates) => candidates > 1 && candidates < 30),
  });
  await expect(agent.operator.act("locate")).rejects.toMatchObject({ status: 409 });
  gate.emit("open");
  await agent.reaches({ state: "found", candidates: null });
});

test.each(["gateway", "sdk"])(
  "through the %s, 429s and faults are no evidence, and cost no budget",
  async (via) => {
    const { agent, passage } = await poisoned("chat", via);
    await agent.operator.act("quarantine");
    shared.provider.failNext(limited(0), { status: 429 }, "reset");
    const found = await agent.locate({ budget: 4 });
    expect(excerpts(found)).toEqual([passage]);
    expect(found.sent).toHaveLength(found.probes + 3);
    expect((await agent.operator.incidents()).map(({ kind }) => kind)).toEqual(["poisoned"]);
  },
);

describe("it is inconclusive, blames nothing and says why", () => {
  async function inconclusive(agent, why, body?) {
    const result = await agent.locate(body);
    expect(result).toMatchObject({
      state: "inconclusive",
      culprits: [],
      explanation: expect.stringContaining(why),
    });
    await expect(agent.operator.act("excise")).rejects.toMatchObject({ status: 409 });
    return result;
  }

  test("when the budget runs out, and a larger one then serves", async () => {
    const agent = await overtaken({ refuses: ["Record 3."] }, "chat", "gateway", 10);
    const { sent, cost } = await inconclusive(agent, "budget ran out", { budget: 3 });
    expect(sent).toHaveLength(3);
    expect(cost.likelyProbes).toBe(12);
    expect(excerpts(await agent.locate())).toEqual(["Record 3."]);
  });

  test("when the provider has changed its mind", async () => {
    const { agent } = await poisoned();
    rule({ refuses: [] });
    await inconclusive(agent, "accepts this history");
  });

  test("when nothing that can be left out is the cause", async () => {
    await inconclusive(await overtaken({ refuses: ["fake-1"] }), "no excision would cure it");
  });

  test.each([
    ["a rate limit lasts for hours", limited(7200), "rate limit"],
    ["the key has been revoked", { status: 401 }, "no longer takes the agent's key"],
    [
      "a probe fails in another way",
      { status: 400, body: { detail: "Unsupported parameter: max_tokens" } },
      "another reason",
    ],
  ])("when %s", async (_, failure, why) => {
    const { agent } = await poisoned();
    shared.provider.failNext(failure);
    expect((await inconclusive(agent, why)).sent).toHaveLength(1);
  });
});

describe("the agent's key", () => {
  test.each(["gateway", "sdk"])("goes with the %s's probes, and into no table, log or reply", async (via) => {
    const { log } = shared.server.runtime;
    const logged = ["trace", "debug", "info", "warn", "error"].map((level) => vi.spyOn(log, level));
    onTestFinished(() => void vi.restoreAllMocks());
    const { agent } = await poisoned("chat", via);
    shared.provider.failNext({ status: 503, body: { error: { message: `No channel for ${PROVIDER_KEY}` } } });
    const { sent, ...found } = await agent.locate();

    expect(found.state).toBe("found");
    for (const { headers } of sent) {
      expect(headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
      expect(headers).not.toHaveProperty("x-sessionward-key");
    }
    const shown = [found, await agent.operator.session(), logged.map(({ mock }) => mock.calls)];
    expect(JSON.stringify(shown)).not.toContain(PROVIDER_KEY);
    expect(await shared.server.tablesHolding(PROVIDER_KEY)).toEqual([]);
  });

  test("is let go after 30 minutes by the enforcer's own clock, whatever the server believes", async () => {
    const { agent } = await poisoned();
    const now = performance.now.bind(performance);
    vi.spyOn(performance, "now").mockImplementation(() => now() + 30 * MINUTE);
    onTestFinished(() => void vi.restoreAllMocks());
    expect(await agent.locate()).toMatchObject({
      state: "inconclusive",
      explanation: expect.stringContaining("no longer held"),
      cost: null,
      sent: [],
    });
  });

  test("is not offered for probes once that time is up", async () => {
    const { agent } = await poisoned();
    await agent.reaches({ cost: { likelyProbes: 4 } });
    shared.server.travel(30 * MINUTE);
    onTestFinished(() => shared.server.travel(-30 * MINUTE));
    expect(await agent.locate()).toMatchObject({ state: "inconclusive", cost: null, sent: [] });
  });
});
