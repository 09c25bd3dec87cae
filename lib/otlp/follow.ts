import { compare, type Difference } from "@/lib/conversation/compare";
import { type Draft, type Entry, emptyLedger, replace } from "@/lib/conversation/ledger";
import { weigh } from "@/lib/conversation/plan";
import { callsOf, type Item, isDialogue, isSystem } from "@/lib/protocols/items";
import type { ModelCall, Step, ToolRun } from "./step";

/** A session's history on record, without its text. */
export interface Past {
  history: Entry[];
  /** The time of its latest message. */
  latestAt: number;
  /** It was quarantined or purged, which binds to the history and not to the id. */
  stopped: boolean;
}

export type TimedDraft = Draft & { id: string; at: number };

export const eventIdOf = ({ traceId, spanId }: Step): string => `otlp:${traceId}:${spanId}`;

const isReply = ({ role }: Entry | Item): boolean => role === "assistant";

function change(past: Past, seed: string, at: number, gone: Entry[], fresh: Item[]): TimedDraft[] {
  const { ledger, events } = replace(
    { ...emptyLedger(seed), history: past.history },
    gone,
    fresh,
    "eviction",
  );
  past.history = ledger.history;
  if (events.length > 0) past.latestAt = at;
  // A message that waited may have lost its text.
  const sizes = new Map(fresh.map(({ hash, chars }) => [hash, chars]));
  return events.map((event) => ({
    ...event,
    ...(event.type === "message" && { chars: sizes.get(event.hash ?? "") }),
    id: event.id ?? seed,
    at,
  }));
}

function differenceOf({ history }: Past, input: Item[]): Difference {
  const { gone, fresh } = compare(history, input);
  // Tools that run side by side are recorded as they finish, and resent as they were called.
  const keyOf = ({ role, hash, callId }: Entry | Item): string => (role === "tool" ? hash + callId : "");
  const resent = new Set(fresh.map(keyOf));
  const moved = new Set(gone.map(keyOf).filter((key) => key && resent.has(key)));
  const calls = callsOf(input);
  return {
    gone: gone.filter((entry) => !moved.has(keyOf(entry))),
    fresh: fresh
      .filter((item) => !moved.has(keyOf(item)))
      .map((item) => ({ ...item, tool: calls.get(item)?.tool ?? item.tool })),
  };
}

/** Whether it opens a conversation that shares no message with the one on record. */
function isUnrelated({ history }: Past, input: Item[]): boolean {
  const known = new Set(history.filter(isDialogue).map(({ hash }) => hash));
  return known.size > 0 && !input.some((item) => isReply(item) || known.has(item.hash));
}

/** A title or a summary is asked for under a prompt of its own, or under none. */
function hasOwnPrompt({ history }: Past, input: Item[]): boolean {
  const [known, sent] = [history.filter(isSystem), input.filter(isSystem)];
  return known.length > 0 && !sent.some((item) => known.some(({ hash }) => hash === item.hash));
}

function followCall(past: Past, step: Step, call: ModelCall): TimedDraft[] {
  const id = eventIdOf(step);
  const { provider, model, usage, error, input } = call;
  const unrelated = input !== null && isUnrelated(past, input);
  const restarts = unrelated && past.stopped && !call.side && !hasOwnPrompt(past, input);
  const side =
    call.side || (unrelated && !step.naming.session?.startsWith(step.traceId) && hasOwnPrompt(past, input));
  const chars = input ? weigh(input) : undefined;
  const request = (at: number): TimedDraft[] =>
    call.counted ? [] : [{ type: "request", id, at, provider, model, usage, error, side, chars }];
  // A call that was overtaken has no news: the later one resent its messages.
  if (side || step.endAt < past.latestAt) return request(step.endAt);

  // One span's end and the next one's start are read from different clocks, and can cross.
  const startAt = Math.max(step.startAt, past.latestAt);
  const restart: TimedDraft[] = restarts ? [{ type: "restart", id: `${id}:restart`, at: startAt }] : [];
  if (restarts) Object.assign(past, { history: [], stopped: false });
  const { gone, fresh } = input ? differenceOf(past, input) : { gone: [], fresh: [] };
  return [
    ...restart,
    ...change(past, id, startAt, gone, fresh),
    ...request(step.endAt),
    ...change(past, `${id}:reply`, step.endAt, [], error ? [] : call.output),
  ];
}

/** The tool calls of the present turn that have no result on record. */
function openCalls(history: Entry[]): Entry[] {
  const open = new Map<string, Entry>();
  for (const entry of history.slice(history.findLastIndex(({ role }) => role === "user") + 1)) {
    if (entry.callId && isReply(entry)) open.set(entry.callId, entry);
    else open.delete(entry.callId ?? "");
  }
  return [...open.values()];
}

/** A result is recorded at once if it is plain which call it answers. Otherwise the next call's input brings it. */
function followTool(past: Past, step: Step, { output: [result], early }: ToolRun): TimedDraft[] {
  if (!result) return [];
  const record = (item: Item): TimedDraft[] =>
    change(past, eventIdOf(step), Math.max(step.endAt, past.latestAt), [], [item]);
  const showsMessages = past.history.some((entry) => isDialogue(entry) && entry.role !== "tool");
  if (!showsMessages) return early ? [] : record(result);

  const [call, another] = openCalls(past.history).filter(({ callId, tool }) =>
    result.callId ? callId === result.callId : tool === result.tool && step.endAt >= past.latestAt,
  );
  return call && !another ? record({ ...result, callId: call.callId }) : [];
}

/** The events for a step, given those before it. Moves `past` on. */
export function follow(past: Past, step: Step): TimedDraft[] {
  const { work } = step;
  return work.kind === "call" ? followCall(past, step, work) : followTool(past, step, work);
}
