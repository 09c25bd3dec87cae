import { connectedHome } from "./hermes-enforced";
import type { Era } from "./hermes-schema";
import type { TestServer } from "./server";

type Named = { name: string };

/** A connected home, and what an operator sees of a conversation in it after the connector's next pass. */
export async function followedHome(server: TestServer, era?: Era) {
  const connected = await connectedHome(server, era);

  async function seen(conversation: Named) {
    await connected.pass();
    const session = (await connected.sessionsOf(conversation)).at(-1);
    if (!session) return undefined;
    const params = { id: session.id };
    const { items } = await server.admin("GET /sessions/:id/messages", { params, query: { limit: 1000 } });
    const history = items.filter(({ removedAt }) => removedAt === null);
    return {
      ...session,
      history,
      texts: history.map(({ text }) => text),
      suspects: history.filter(({ suspect }) => suspect).map(({ role, chars }) => [role, chars]),
    };
  }

  return { ...connected, seen };
}
