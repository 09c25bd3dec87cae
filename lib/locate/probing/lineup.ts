import type { Edit } from "@/lib/contract/edits";
import { type Item, isDialogue, isSystem, isTransient } from "@/lib/protocols/items";
import { IN_FOUR_PROBES } from "./limits";
import type { Lineup } from "./search";

/** What a probe can leave out. An excision knows a message by its content, so exact repeats are one part. */
export interface Part {
  item: Item;
  edit: Edit;
}

/** The user's latest question, with any that went unanswered just before it, and all that has followed. */
function startOfLastTurn(dialogue: Item[]): number {
  // What the user adds to a tool's results, or says after a refusal, opens no turn of its own.
  const lastReply = dialogue.findLastIndex(
    ({ role, callId }, index) =>
      role === "assistant" && callId === undefined && dialogue[index + 1]?.role === "user",
  );
  return Math.max(0, lastReply);
}

/** What has come in since the model last spoke. */
function unseenIn(turn: Item[]): Item[] {
  return turn.slice(turn.findLastIndex(({ role }) => role === "assistant") + 1);
}

const isResult = ({ role }: Item): boolean => role === "tool";

/** What came from outside is likelier than the model's own words, and the new likelier than the old. */
function bySuspicion(turn: Item[]): Item[] {
  const newest = turn.toReversed();
  const unseen = unseenIn(turn);
  return [
    ...unseen.filter(isResult).reverse(),
    ...unseen,
    ...newest.filter(({ role }) => role !== "assistant"),
    ...newest,
  ];
}

/** `isNew` tells what the first refused request added to the last accepted one, as far as that is known. */
export function lineupOf(items: Item[], isNew: (item: Item) => boolean): Lineup<Part> {
  const parts: Part[] = [];
  const seen = new Set<string>();
  const attachments = new Map<Part, Part>();
  function add(item: Item): void {
    if (seen.has(item.hash)) return;
    seen.add(item.hash);
    const whole: Part = { item, edit: { kind: "text" } };
    const count = isDialogue(item) ? (item.media?.length ?? 0) : 0;
    if (count === 0) return void parts.push(whole);
    const media: Part = { item, edit: { kind: "media", count } };
    parts.push(media);
    if (item.chars === 0) return;
    parts.push(whole);
    attachments.set(whole, media);
  }

  let likeliest = 0;
  /** A group counts among the likeliest whole or not at all: the fewer they are, the better a finding is checked. */
  function addGroup(group: Item[], most: number): void {
    for (const item of group) add(item);
    if (parts.length <= most) likeliest = parts.length;
  }

  const dialogue = items.filter(isDialogue);
  const start = startOfLastTurn(dialogue);
  const lastTurn = dialogue.slice(start);
  const unaccepted = lastTurn.some(isNew) ? lastTurn.filter(isNew) : lastTurn;
  const { named, cured } = IN_FOUR_PROBES;
  addGroup(unseenIn(unaccepted).filter(isResult).reverse(), Number.POSITIVE_INFINITY);
  addGroup(unseenIn(unaccepted), named);
  addGroup(bySuspicion(unaccepted), named);
  addGroup(bySuspicion(lastTurn), cured);
  addGroup(items.filter(isTransient), cured);
  // A message that the agent's apologies for the refusals have since buried, or a changed system prompt.
  for (const item of bySuspicion(dialogue.filter(isNew))) addGroup([item], cured);
  for (const item of items.filter((item) => isSystem(item) && isNew(item))) addGroup([item], cured);
  const recent = parts.length;
  for (const item of dialogue.slice(0, start).reverse()) add(item);
  // Last, so that they are blamed only where no excision would do.
  for (const item of items.filter(isSystem)) add(item);
  return { parts, likeliest, recent, lesserOf: (part) => attachments.get(part) };
}
