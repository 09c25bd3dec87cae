import { expect, test } from "vitest";
import { describeDelivery, whyUnreached } from "./reach";

const gateway = { name: "gateway", via: null, connected: true, can: ["quarantine", "rebuild", "purge"] };
const hermes = { name: "hermes", via: "connector", connected: true, can: ["rebuild", "purge", "forget"] };

test("says why an action will not reach the agent", () => {
  expect(whyUnreached({ sources: ["file", "otlp"], enforcers: [] }, "purge")).toBe(
    "This session is known only through an imported file and OpenTelemetry, with no way back to the agent.",
  );
  expect(whyUnreached({ sources: ["connector"], enforcers: [hermes] }, "quarantine")).toBe(
    "The enforcer hermes can only rebuild and purge.",
  );
  expect(whyUnreached({ sources: ["direct", "file"], enforcers: [] }, "purge")).toBeNull();
});

test("promises a purge of the agent's own copy only where something can erase it", () => {
  const purgeWith = (...enforcers) => describeDelivery({ enforcers }, "purge");
  expect(purgeWith(gateway, hermes)).toMatch(/in the agent's own store/);
  expect(purgeWith(gateway, { ...hermes, connected: false })).toMatch(/keeps its own copy until/);
  expect(purgeWith(gateway)).toMatch(/cannot erase/);
});
