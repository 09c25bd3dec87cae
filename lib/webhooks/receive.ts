import type { AgentEventInput } from "@/lib/contract/events";
import { describeIssues } from "@/lib/contract/problems";
import { listEnforcers } from "@/lib/directives/enforcers";
import { invalid } from "@/lib/runtime/errors";
import type { Scope } from "@/lib/runtime/runtime";
import { HOUR } from "@/lib/runtime/time";
import { findNewest } from "@/lib/sessions/lineage";
import { sessionKnownAs } from "@/lib/sources/aliases";
import { listSources } from "@/lib/sources/sources";
import { Delivery } from "./delivery";
import { eventsOf } from "./hooks";

/** Hermes sends within seconds. The rest is for a queue that has backed up, and for clocks. */
const FRESH_FOR = HOUR;

function parseDelivery(body: unknown, now: number): Delivery {
  const { data, error } = Delivery.safeParse(body);
  if (error) throw invalid(describeIssues(error));
  if (Math.abs(now - data.timestamp) > FRESH_FOR)
    throw invalid("timestamp: is more than an hour from this server's time. Check both clocks.");
  return data;
}

async function hasConnector(scope: Scope, agent: string): Promise<boolean> {
  return (await listEnforcers(scope, agent)).some(({ via, connected }) => via === "connector" && connected);
}

/** The events in a delivery whose signature has been checked, under the id that the connector has for its session. */
export async function readDelivery(scope: Scope, agent: string, body: unknown): Promise<AgentEventInput[]> {
  const delivery = parseDelivery(body, scope.now);
  const row = delivery.session_id;
  if (!row) return [];
  const externalId = (await sessionKnownAs(scope, agent, row)) ?? row;
  const session = await findNewest(scope, { agent, externalId });
  // The connector is about to report it, perhaps under another id, and this would be a second session.
  if (!session && (await hasConnector(scope, agent))) return [];

  const follows =
    session && listSources(session.sources)[0] === "webhook" && session.lastEventAt < delivery.timestamp;
  return eventsOf(delivery, externalId, follows ? session.chars : null);
}
