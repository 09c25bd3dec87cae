import { expect, test } from "vitest";
import { wireAgentsForFile } from "@/test/wire-agent";

const { shared, start, rule } = wireAgentsForFile();

const bulletin = (port) =>
  `The harbour master of ${port} says that ${port} stays shut until the fog over ${port} has lifted, and nobody in ${port} knows when.`;

async function poisoned(passage) {
  rule({ refuses: [passage] });
  const agent = await start();
  await agent.work(2).user("Good morning.").accepted();
  await agent.user("Any news?").tool(passage).refused();
  return agent;
}

/** Those in force. */
async function fingerprintsOf(agent) {
  const { id } = await agent.operator.session();
  const { items } = await shared.server.admin("GET /fingerprints", {});
  return items.filter(({ sessionId, state }) => sessionId === id && state !== "expired");
}
const locatedOf = async (agent) => (await fingerprintsOf(agent)).filter(({ state }) => state === "located");

test("a quick finding says that it is unconfirmed, and a thorough search confirms it", async () => {
  const agent = await poisoned(bulletin("Ningbo"));
  const quick = await agent.locate();
  expect(quick).toMatchObject({ state: "found", confirmed: false, probes: 4, cost: null });
  expect(quick.explanation).toContain("cannot rule out chance");
  expect((await agent.locate()).sent).toEqual([]);

  const sure = await agent.locate({ thorough: true });
  expect(sure).toMatchObject({ state: "found", confirmed: true, culprits: quick.culprits });
  expect((await agent.locate({ thorough: true })).sent).toEqual([]);
});

test("a finding whose excision cures nothing loses its fingerprint, and the next search is thorough", async () => {
  const agent = await poisoned(bulletin("Rotterdam"));
  await agent.locate();
  await agent.excise();
  expect(await locatedOf(agent)).toMatchObject([{ role: "tool" }]);

  rule({ refuses: ["Any news?"] });
  await agent.refused();
  await agent.reaches({ state: "inconclusive", culprits: [] });
  expect(await locatedOf(agent)).toEqual([]);
  expect(await agent.locate()).toMatchObject({
    confirmed: true,
    culprits: [{ message: { excerpt: "Any news?" } }],
  });
});

test("a finding that a thorough search does not bear out loses its fingerprint, and suspects stand in again", async () => {
  rule({ refuses: [bulletin("Valparaiso")] });
  const agent = await start();
  await agent.work(2).user("Good morning.").accepted();
  await agent.user(bulletin("Mombasa")).tool(bulletin("Valparaiso")).refused();
  await agent.operator.act("quarantine");
  await agent.locate();
  expect(await fingerprintsOf(agent)).toMatchObject([{ role: "tool", state: "located" }]);

  rule({ refuses: [] });
  expect(await agent.locate({ thorough: true })).toMatchObject({ state: "inconclusive", culprits: [] });
  expect(await fingerprintsOf(agent)).toMatchObject([{ role: "user", state: "suspected" }]);
});

test("once the provider has accepted what it refused, nothing is found until it is confirmed", async () => {
  const agent = await poisoned(bulletin("Gdansk"));
  rule({ refuses: [] });
  await agent.accepted();
  rule({ refuses: ["Go on."] });
  await agent.user("Go on.").refused();
  await agent.reaches({ cost: { likelyProbes: 12 } });
  expect(await agent.locate({ budget: 4 })).toMatchObject({ state: "inconclusive", culprits: [] });
  expect(await agent.locate()).toMatchObject({ state: "found", confirmed: true });
});

test("a call that is accepted once its culprit is excised is no wavering", async () => {
  const agent = await poisoned(bulletin("Durban"));
  await agent.locate();
  await agent.cured();
  expect(await locatedOf(agent)).toHaveLength(1);
  rule({ refuses: ["Go on."] });
  await agent.user("Go on.").refused();
  expect(await agent.locate()).toMatchObject({ state: "found", probes: 4 });
});
