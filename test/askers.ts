import { expect } from "vitest";
import type { TestServer } from "./server";

/** An operator's view of one new agent that asks before it compacts. */
export async function newAsker(server: TestServer) {
  const { admin } = server;
  const { key, name: agent, api } = await server.key("agent");
  const compactions = async () =>
    (await admin("GET /compactions", { query: {} })).items.filter(({ session }) => session.agent === agent);
  const pending = async () => (await compactions()).filter(({ state }) => state === "pending");

  return {
    key,
    api,
    variables: { SESSIONWARD_URL: server.url, SESSIONWARD_KEY: key },
    sessions: async () => (await admin("GET /sessions", { query: { agent } })).items,
    compactions,
    pending,
    /** Waits for the agent to ask. */
    async decide(decision: "approve" | "deny") {
      await expect.poll(pending, { timeout: 30_000 }).toHaveLength(1);
      const [{ id }] = await pending();
      return admin(`POST /compactions/:id/${decision}`, { params: { id }, body: {} });
    },
  };
}
