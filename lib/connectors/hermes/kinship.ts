import { isObject, parseJson } from "@/lib/protocols/json";
import type { SessionRow, Store } from "./store";

/** Hermes starts a new conversation, and a new generation of the chat, after each of these. */
const RESETS = ["session_reset", "session_switch", "idle", "daily", "suspended", "resume_pending_expired"];

/** Its process went away. The chat's next message reopens the row. */
const ACCIDENTS = ["agent_close", "ws_orphan_reap", "superseded_by_resume", "startup_orphan_reap"];

/** A compression copies `model_config` to the next row, so a marker counts only if it names the row's own parent. */
function isMarked({ config, parentId }: SessionRow, marker: string): boolean {
  const settings = config?.includes(marker) ? parseJson(config) : undefined;
  const from = isObject(settings) ? settings[marker] : undefined;
  return from != null && (parentId === null || from === parentId);
}

export function isDelegate(row: SessionRow): boolean {
  return row.source === "subagent" || isMarked(row, "_delegate_from");
}

export function isFork(row: SessionRow): boolean {
  return row.source === "tool" || isMarked(row, "_branched_from") || isMarked(row, "_delegate_from");
}

/** The row in which Hermes went on after compressing `parent`. Older releases mark no subagent, but those began earlier. */
function compressedInto(store: Store, parent: SessionRow): SessionRow | undefined {
  if (parent.endReason !== "compression") return undefined;
  return store
    .childrenOf(parent.id)
    .filter((row) => row.source === parent.source && !isFork(row) && !isMarked(row, "_reset_from"))
    .sort((a, b) => a.startedAt - b.startedAt)
    .at(-1);
}

export function compressedFrom(store: Store, row: SessionRow): SessionRow | undefined {
  const parent = store.session(row.parentId);
  return parent && compressedInto(store, parent)?.id === row.id ? parent : undefined;
}

/** The row that delegated to this one or was branched into it, as opposed to one that a reset left behind. */
export function starterOf(store: Store, row: SessionRow): SessionRow | undefined {
  const parent = store.session(row.parentId);
  const ranAlongside = (parent?.endedAt ?? Number.POSITIVE_INFINITY) > row.startedAt && !row.key;
  return isFork(row) || isDelegate(row) || ranAlongside ? parent : undefined;
}

function rebuiltInto(store: Store, row: SessionRow): SessionRow | undefined {
  return store.childrenOf(row.id).find(({ id }) => store.successionOf(id));
}

/** The row in which the same conversation goes on, after a compression or a rebuild. */
export function continuationOf(store: Store, row: SessionRow): SessionRow | undefined {
  return compressedInto(store, row) ?? rebuiltInto(store, row);
}

export function wasReset(store: Store, row: SessionRow): boolean {
  return RESETS.includes(row.endReason ?? "") && !rebuiltInto(store, row);
}

/** Whether the chat's next message may go to this row. */
export function isOpen({ endedAt, endReason }: SessionRow): boolean {
  return endedAt === null || ACCIDENTS.includes(endReason ?? "");
}

export function hasEnded(store: Store, row: SessionRow): boolean {
  if (row.endedAt === null || row.endReason === "compression" || (row.key && isOpen(row))) return false;
  return !rebuiltInto(store, row);
}
