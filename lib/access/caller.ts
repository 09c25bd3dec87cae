import type { KeyScope } from "@/lib/contract/access";
import { forbidden } from "@/lib/runtime/errors";

/** Whoever a request comes from. */
export interface Caller {
  type: "user" | "key";
  id: string;
  name: string;
  email: string | null;
  role: KeyScope;
  /** The one agent that an agent key reaches. Null for everyone else. */
  agent: string | null;
  /** The key's default channel. */
  channel: string | null;
}

/** Stands for an agent's key in what the server does on that agent's behalf. */
export function onBehalfOf(agent: string, id: string, channel: string | null = null): Caller {
  return { type: "key", id, name: agent, email: null, role: "agent", agent, channel };
}

/** The agent that a request speaks for: the one that it names, if the caller may, else the key's own. */
export function agentFor(caller: Caller, named: string | null | undefined): string {
  if (caller.agent !== null && named != null && named !== caller.agent) {
    throw forbidden(`agent: this key is bound to the agent "${caller.agent}"`);
  }
  return named ?? caller.agent ?? caller.name;
}

/** Another agent's row is treated as absent, so that a key learns nothing about it. */
export function visibleTo<Row extends { agent: string }>(
  caller: Caller,
  row: Row | undefined,
): Row | undefined {
  return caller.agent === null || row?.agent === caller.agent ? row : undefined;
}
