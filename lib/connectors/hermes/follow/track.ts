import type { AgentEventInput } from "@/lib/contract/events";
import { digest } from "@/lib/protocols/hash";
import type { Ledger } from "../ledger";
import type { SessionRow } from "../store";
import type { Description } from "./describe";

/** A message that the log tells of, and that Hermes may never save. */
export interface Mention {
  id: string;
  at: number;
  role: "user" | "tool";
  chars: number;
  tool?: string;
}

/** Times are epoch milliseconds. */
export interface TrackState {
  /** The row of `sessions` that the conversation is in now, and when that began. */
  row: string;
  rowStartedAt: number;
  /** The last row of `messages` that was read, and its own time. */
  lastId: number;
  lastStamp: number;
  /** The time of the latest message. It never goes back. */
  at: number;
  /** How many rows the server holds as history, and whether Hermes had already compacted any of them. */
  heldCount: number;
  holdsCompacted: boolean;
  revivals: number;
  prompted: boolean;
  ended: boolean;
  /** When the model last replied, and to what; and the latest message that is not its own. */
  reply?: { at: number; toMessageAt: number };
  inputAt: number;
  acceptedAt: number;
  failedAt: number;
  /** Those of this turn, and those reported in place of rows. */
  mentions: Mention[];
  standIns: Mention[];
}

export interface Held {
  message: number;
  key: string;
  ids: string;
}

type Particulars<Event = AgentEventInput> = Event extends unknown ? Omit<Event, "session"> : never;

const MOST_REMOVED = 10_000;

export function newState(row: SessionRow): TrackState {
  return {
    row: row.id,
    rowStartedAt: row.startedAt,
    lastId: 0,
    lastStamp: 0,
    at: 0,
    heldCount: 0,
    holdsCompacted: false,
    revivals: 0,
    prompted: false,
    ended: false,
    inputAt: 0,
    acceptedAt: 0,
    failedAt: 0,
    mentions: [],
    standIns: [],
  };
}

/** One conversation as the server has been told of it. */
export class Track {
  private readonly saved: string;

  constructor(
    readonly name: string,
    readonly state: TrackState,
    public description: Description,
    private readonly ledger: Ledger,
    private readonly outbox: AgentEventInput[],
  ) {
    this.saved = JSON.stringify(state);
  }

  emit(event: Particulars): void {
    // Webhooks know a conversation only by its row.
    const alias = this.description.alias === this.name ? undefined : this.description.alias;
    this.outbox.push({ ...this.description, ...event, session: this.name, alias, via: "connector" });
  }

  emitRemoval(type: "compaction" | "eviction", ids: string[], at: number): void {
    for (let from = 0; from < ids.length; from += MOST_REMOVED) {
      const messageIds = ids.slice(from, from + MOST_REMOVED);
      this.emit({ id: `gone.${digest(messageIds.join())}`, type, at, messageIds });
    }
  }

  held(): Held[] {
    return this.ledger.db.all(
      "SELECT message, key, ids FROM held WHERE name = ? ORDER BY message",
      this.name,
    );
  }

  hold(message: number, key: string, ids: string[]): void {
    const sql = "INSERT OR IGNORE INTO held VALUES (?, ?, ?, ?)";
    this.state.heldCount += this.ledger.db.run(sql, this.name, message, key, JSON.stringify(ids));
  }

  /** Gives the ids of the events that brought them. */
  release(rows: Held[]): string[] {
    const sql = "DELETE FROM held WHERE name = ? AND message IN (SELECT value FROM json_each(?))";
    this.state.heldCount -= this.ledger.db.run(
      sql,
      this.name,
      JSON.stringify(rows.map((row) => row.message)),
    );
    this.state.holdsCompacted = false;
    return rows.flatMap(({ ids }): string[] => JSON.parse(ids));
  }

  /** Takes stand-ins out of the history again: all, or those of one role. */
  dismissStandIns(at: number, role?: string | null): void {
    const leaving = this.state.standIns.filter((standIn) => role === undefined || standIn.role === role);
    if (leaving.length === 0) return;
    this.state.standIns = this.state.standIns.filter((standIn) => !leaving.includes(standIn));
    const ids = leaving.map(({ id }) => id);
    this.emitRemoval("eviction", ids, Math.max(at, ...leaving.map((standIn) => standIn.at)));
  }

  save(): void {
    const value = JSON.stringify(this.state);
    if (value === this.saved) return;
    this.ledger.db.run(
      "INSERT OR REPLACE INTO tracks VALUES (?, ?, ?)",
      this.name,
      Number(this.state.ended),
      value,
    );
  }
}
