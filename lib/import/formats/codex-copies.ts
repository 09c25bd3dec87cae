import { countOf, type Json, stringOf } from "@/lib/protocols/json";
import { timeOf } from "./fields";

/** Copied lines are written at once. A longer pause than this is a model or a person. */
const COPYING_PAUSE_MS = 1000;

/** The part of a version 7 UUID that sorts by when it was made. */
const timeIn = (id: unknown): string | undefined => /^[\da-f]{8}-[\da-f]{4}(?=-7)/.exec(stringOf(id))?.[0];

/** A fork or a subagent may open with its parent's lines. Each version of Codex shows differently where they end. */
export class CodexCopies {
  private readonly thread: unknown;
  private readonly createdAt: number;
  private readonly firstOwnOrdinal: number | undefined;
  private isKnownToCopy: boolean;
  private inParentTurn = false;
  private isOver = false;

  constructor({ id, timestamp, forked_from_id, subagent_history_start_ordinal }: Json) {
    this.thread = id;
    this.createdAt = timeOf(timestamp) ?? 0;
    this.firstOwnOrdinal = countOf(subagent_history_start_ordinal);
    this.isKnownToCopy = Boolean(forked_from_id);
  }

  /** `pause` is the time since the line before. */
  includes({ type, ordinal }: Json, payload: Json, time: number, pause: number): boolean {
    if (this.firstOwnOrdinal !== undefined && typeof ordinal === "number")
      return ordinal < this.firstOwnOrdinal;
    if (type === "session_meta") this.isKnownToCopy ||= payload.id !== this.thread;
    if (type === "token_usage_record") this.isOver ||= payload.thread_id === this.thread;

    const [turnBegan, threadBegan] = [timeIn(payload.turn_id), timeIn(this.thread)];
    if (turnBegan && threadBegan) {
      this.inParentTurn = turnBegan < threadBegan;
      this.isOver ||= !this.inParentTurn;
    }
    if (this.isOver) return false;
    if (this.inParentTurn || time < this.createdAt) return true;
    this.isOver = pause >= COPYING_PAUSE_MS;
    return this.isKnownToCopy && !this.isOver;
  }
}
