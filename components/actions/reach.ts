import type { DirectiveKind } from "@/lib/contract/directives";
import type { SessionDetail } from "@/lib/contract/sessions";
import type { Source } from "@/lib/contract/sources";
import { joined } from "@/lib/text/phrases";
import { ACTIONS } from "./kinds";

export const SOURCE_NAMES: Record<Source, string> = {
  direct: "the gateway, the SDK or the API",
  plugin: "a plugin",
  connector: "the Hermes connector",
  file: "an imported file",
  webhook: "Hermes's webhooks",
  otlp: "OpenTelemetry",
};

const ONE_WAY: Source[] = ["file", "webhook", "otlp"];

/** Why no enforcer takes `kind`, or anything at all, to this session. Null if the agent simply has none connected. */
export function whyUnreached(
  { sources, enforcers }: Pick<SessionDetail, "sources" | "enforcers">,
  kind?: DirectiveKind,
): string | null {
  if (sources.length > 0 && sources.every((source) => ONE_WAY.includes(source))) {
    const names = joined(sources.map((source) => SOURCE_NAMES[source]));
    return `This session is known only through ${names}, with no way back to the agent.`;
  }
  const limits = enforcers
    .filter(({ connected, can }) => connected && kind && !can.includes(kind))
    .map(({ name, can }) => {
      const abilities = can.flatMap((able) => (able === "forget" ? [] : ACTIONS[able].label.toLowerCase()));
      return abilities.length > 0 ? `The enforcer ${name} can only ${joined(abilities)}.` : "";
    });
  return limits.join(" ").trim() || null;
}

/** What becomes of an action that a connected enforcer can apply. */
export function describeDelivery(
  { enforcers }: Pick<SessionDetail, "enforcers">,
  kind: DirectiveKind,
): string {
  if (kind === "locate") return "A connected enforcer will send the probes.";
  const able = enforcers.filter(({ can }) => can.includes(kind));
  const connector = able.find(({ via }) => via === "connector");
  if (connector?.connected)
    return `The connector ${connector.name} will carry it out in the agent's own store.`;
  if (kind === "purge" && connector)
    return `Calls are refused at once, but the agent keeps its own copy until the connector ${connector.name} is back.`;
  if (kind === "purge" && able.every(({ name, connected }) => name === "gateway" || !connected))
    return "Only the gateway is connected. It keeps this history from the provider, but cannot erase the agent's own copy.";
  return "A connected enforcer will carry it to the agent.";
}
