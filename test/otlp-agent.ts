import { and, eq } from "drizzle-orm";
import { expect } from "vitest";
import { events } from "@/db/schema";
import { exportOf, hex } from "./otlp";
import { Reporter } from "./reporter";
import type { TestServer } from "./server";

/** An agent with a key of its own that exports spans, and the operator's view of its session. */
export async function otlpAgent(server: TestServer, role: "agent" | "admin" = "agent") {
  const { key, api, name } = await server.key(role);
  const viewOf = (externalId: string) => {
    const view = Object.assign(new Reporter(server, api, {}), { externalId });
    return Object.assign(view, {
      /** Each message as `role: text`. */
      said: async () => (await view.messages()).map(({ role, text }) => `${role}: ${text}`),
      async requests() {
        const rows = await server.runtime.db
          .select()
          .from(events)
          .where(and(eq(events.sessionId, (await view.session()).id), eq(events.type, "request")))
          .orderBy(events.at, events.seq);
        return rows.map(({ detail }) => detail);
      },
    });
  };
  const post = (body, headers = {}, path = "/v1/traces") =>
    fetch(server.url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
  const id = `chat-${hex(4)}`;
  return {
    key,
    name,
    id,
    named: { "session.id": id },
    view: viewOf(id),
    viewOf,
    post,
    async send(...spans) {
      expect(await (await post(exportOf(spans))).json()).toEqual({});
    },
  };
}
