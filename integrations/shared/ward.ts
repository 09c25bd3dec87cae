import type { ApiClient } from "@/lib/contract/client";
import type { AgentEventInput } from "@/lib/contract/events";
import { Hub } from "@/lib/enforcer/hub";
import type { SessionReader } from "@/lib/import/formats/format";
import { objectOf, objectsOf } from "@/lib/protocols/json";
import { connect } from "@/lib/sdk/connection";
import { flush, reportUnsent } from "@/lib/sdk/exit";
import type { Settings } from "./settings";
import { type Tell, WardedSession } from "./warded-session";

/** dsh gives its plugins five seconds to stop. */
const LAST_FLUSH_MS = 3000;

/** A resumed session's log is reported from its start. What lies before `since` is old history. */
function backfilling(api: ApiClient, since: number): ApiClient {
  const isOld = ({ at }: Partial<AgentEventInput>): boolean => Number(at) < since;
  return ((route, input) => {
    const old = route === "POST /events" && objectsOf(objectOf(objectOf(input).body).events).every(isOld);
    return api(route, (old ? { ...input, query: { backfill: "true" } } : input) as never);
  }) as ApiClient;
}

/** A plugin's connection to Sessionward: the SDK's engine, fed from the agent's own log. */
export class Ward {
  private readonly hub: Hub;

  constructor(
    settings: Settings,
    private readonly tell: Tell,
  ) {
    const connection = connect(settings);
    const api = backfilling(connection.api, Date.now());
    this.hub = new Hub("plugin", { ...connection, api }, { onError: ({ message }) => tell(message) });
    this.hub.gain("checks");
  }

  /** `past` is the session's log so far, from its header on. */
  follow(id: string, reader: SessionReader, past: readonly unknown[]): WardedSession {
    return new WardedSession(this.hub, id, reader, past, this.tell);
  }

  async close(): Promise<void> {
    await flush(this.hub, LAST_FLUSH_MS);
    reportUnsent(this.hub);
    this.hub.close();
  }
}
