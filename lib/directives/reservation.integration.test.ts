import { expect, test } from "vitest";
import { gatewayForFile, readPoison } from "@/test/gateway";
import { eventually, PASSAGE } from "@/test/sdk-agent";
import { chaseDirectives } from "./unenforced";

const { shared, agent, lastRequest } = gatewayForFile();
const sent = () =>
  JSON.parse(lastRequest().body)
    .messages.slice(1)
    .map(({ content }) => content ?? "");

/** An agent behind the gateway, and a connector that reports its session. */
async function both(channel = "cli") {
  const made = await agent();
  const { operator } = made;
  const identity = { enforcer: "hermes", via: "connector", can: "rebuild,purge,forget" };
  const connector = {
    poll: async () => (await operator.api("GET /directives", { query: identity })).items,
    report(text) {
      operator.clock = Date.now() - 1000;
      return operator.user(text, { via: "connector", channel }).send();
    },
    ack: ({ id }) =>
      operator.api("POST /directives/:id/ack", {
        params: { id },
        body: { enforcer: "hermes", at: Date.now() },
      }),
  };
  const app = Object.assign(made.app(), { system: "You are Hermes Agent." });
  return { ...made, app, connector };
}

async function poisoned({ app, connector, operator }) {
  await connector.poll();
  await connector.report("Book container MSKU7781230.");
  await readPoison(app);
  await expect(app.step()).rejects.toThrow();
  await eventually(async () => expect((await operator.session()).health).toBe("poisoned"));
}

test("the connector rebuilds, once, and the gateway sends the rebuilt store as it is", async () => {
  const made = await both("weixin");
  const { app, connector, operator } = made;
  await poisoned(made);
  await operator.act("rebuild");
  await expect(app.step()).rejects.toThrow();
  const [rebuild] = await connector.poll();
  expect(rebuild).toMatchObject({ kind: "rebuild", reservedFor: "hermes" });
  await expect(operator.api("POST /directives/:id/ack", { params: { id: rebuild.id } })).rejects.toThrow(
    /reserved/,
  );

  await connector.ack(rebuild);
  await shared.server.gateway.catchUp(made.name);
  app.history = [
    { role: "user", content: rebuild.rebuild.summary },
    { role: "assistant", content: "Understood." },
  ];
  await app.say("Is it booked?");
  expect(sent()).toEqual([rebuild.rebuild.summary, "Understood.", "Is it booked?"]);

  await eventually(async () => expect((await operator.session()).messageCount).toBe(4));
  expect((await operator.lineage()).map(({ status, channel }) => [status, channel])).toEqual([
    ["rebuilt", "weixin"],
    ["active", "weixin"],
  ]);
  expect((await operator.session()).directives).toMatchObject([{ state: "verified", enforcer: "hermes" }]);
  expect(await connector.poll()).toMatchObject([{ kind: "forget", rebuild: null }]);

  await expect(operator.act("restore", { snapshotId: rebuild.snapshotId })).rejects.toThrow(/own store/);
  await operator.act("purge", { confirm: operator.externalId }, 1);
  await app.say("Still there?");
  expect(sent()[0]).toBe(rebuild.rebuild.summary);
});

test("a connector that has gone away leaves the rebuild to the gateway, and cleans the store when it is back", async () => {
  const made = await both();
  const { app, connector, operator } = made;
  await poisoned(made);
  await operator.act("rebuild");
  shared.server.travel(150_000);
  await operator.api("GET /directives", { query: { enforcer: "gateway" } });
  await chaseDirectives(shared.server.runtime);
  await eventually(async () => expect(await operator.lineage()).toHaveLength(2));
  await app.step();
  expect(sent().join()).not.toContain(PASSAGE);

  const [forget, ...others] = await connector.poll();
  expect(others).toEqual([]);
  expect(forget).toMatchObject({ kind: "forget", reservedFor: "hermes", closesAt: expect.any(String) });
  expect(forget.rebuild.keep.at(-1)).toMatchObject({ role: "user", text: "Look up the port news." });
  const summary = `[CONTEXT SUMMARY]: ${forget.rebuild.summary}`;
  app.history = [{ role: "user", content: summary }, ...app.history.slice(-2)];
  await app.say("Is it booked?");
  expect(sent().filter((text) => text.includes(forget.rebuild.summary))).toHaveLength(1);
  expect(await operator.lineage()).toHaveLength(2);
});

test("a purge stops calls at once, and stays pending until the connector has erased the store", async () => {
  const { app, connector, operator } = await both();
  await connector.poll();
  await app.say("Hello.");
  await connector.report("Hello.");
  await operator.act("purge", { confirm: operator.externalId });
  await expect(app.say("Still there?")).rejects.toThrow(/quarantined/);
  const [purge] = await connector.poll();
  expect(purge).toMatchObject({ kind: "purge", state: "pending" });
  expect(await connector.ack(purge)).toMatchObject({ state: "applied", enforcer: "hermes" });
});

test("a purge that the gateway took before the connector knew the session still reaches the store", async () => {
  const { app, connector, operator } = await both();
  await connector.poll();
  await app.say("Hello.");
  await operator.act("purge", { confirm: operator.externalId });
  await eventually(async () => {
    const { directives } = await operator.session();
    expect(directives.map(({ kind, enforcer }) => [kind, enforcer])).toEqual([
      ["forget", null],
      ["purge", "gateway"],
    ]);
  });
  expect(await connector.poll()).toMatchObject([{ kind: "forget" }]);

  // Its store may never have held the session, so its silence wakes nobody.
  shared.server.travel(150_000);
  await chaseDirectives(shared.server.runtime);
  expect(await operator.incident("unenforced")).toBeUndefined();
});

test("the gateway holds a session with the reply of the connector's channel, whatever its header says", async () => {
  const { app, connector, operator } = await both("matrix");
  const body = { holdingReply: "Back soon." };
  await shared.server.admin("PUT /policies/:channel", { params: { channel: "matrix" }, body });
  await connector.report("Hello.");
  await app.say("Hello.");
  await operator.act("quarantine");
  await app.say("Anyone?");
  expect(app.history.at(-1).content).toBe("Back soon.");
});

test("an enforcer counts only for the sessions that it can reach", async () => {
  const { connector, operator } = await both();
  await operator.api("GET /directives", { query: { enforcer: "gateway" } });
  await connector.poll();
  const reach = async (kind) => (await operator.act(kind, { dryRun: true })).enforceable;
  await operator.user("Hello.", { via: "file" }).send();
  expect([await reach("quarantine"), await reach("purge")]).toEqual([false, false]);
  await connector.report("Hello again.");
  expect([await reach("quarantine"), await reach("purge")]).toEqual([false, true]);
  expect((await operator.session()).enforcers).toMatchObject([{ name: "hermes", via: "connector" }]);
});
