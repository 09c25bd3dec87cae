import { type Patience, persist } from "@/lib/connectors/persist";
import { type ApiClient, ApiError } from "@/lib/contract/client";
import type { ImportTarget } from "./log-import";

/** Checks the key before anything is read, and says whose sessions the logs become. */
export async function checkSender(
  api: ApiClient,
  agent: string | undefined,
  patience: Patience,
): Promise<ImportTarget["agentFor"]> {
  const me = await persist(patience, () => api("GET /me")).catch((error: unknown) => {
    const isAgentKey = error instanceof ApiError && error.status === 403;
    if (!isAgentKey) throw error;
  });
  if (me && me.role !== "admin")
    throw new Error(`Importing needs an agent key or an admin key, and this key's role is ${me.role}.`);
  // The server refuses a name that is malformed, or not this key's.
  if (agent !== undefined)
    await persist(patience, () => api("GET /controls", { query: { agent, session: "import" } }));
  return (format) => agent ?? (me ? format.name : undefined);
}
