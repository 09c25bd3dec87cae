import type { Usage } from "@/lib/contract/events";
import type { Failure } from "@/lib/diagnose/observation";
import type { Item } from "@/lib/protocols/items";

/** What a span says of the session that it belongs to. */
export interface Naming {
  session?: string;
  channel?: string;
  subject?: string;
  parent?: string;
  label?: string;
}

export interface ModelCall {
  kind: "call";
  provider?: string;
  model?: string;
  responseId?: string;
  usage?: Usage;
  /** `failure` is its class, worked out before a call waits, in case the body may not be kept. */
  error?: { status?: number; body: string; failure?: Failure };
  /** Null if the span does not show the whole of it. */
  input: Item[] | null;
  output: Item[];
  /** It is no part of the session's conversation, so only its tokens count. */
  side?: boolean;
  /** Another span has reported this same call, without its messages. */
  counted?: boolean;
}

export interface ToolRun {
  kind: "tool";
  /** Empty if the span does not show it. */
  output: Item[];
  /** It may be exported before the model call that asked for it. */
  early?: boolean;
}

export type Work = ModelCall | ToolRun;

/** A span, reduced to what a session needs of it. */
export interface Sighting {
  agent: string;
  traceId: string;
  spanId: string;
  parentId: string | null;
  startAt: number;
  endAt: number;
  naming: Naming;
  work: Work | null;
}

/** A model call or a tool's run. */
export interface Step extends Sighting {
  work: Work;
  /** The sender's key's. */
  defaultChannel: string | null;
  receivedAt: number;
}

/** A step whose session is known. */
export type PlacedStep = Step & { naming: { session: string } };

export function itemsOf(work: Work): Item[] {
  return work.kind === "call" ? [...(work.input ?? []), ...work.output] : work.output;
}
