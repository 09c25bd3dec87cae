import { digest } from "@/lib/protocols/hash";
import { MINUTE, SECOND } from "@/lib/runtime/time";
import type { LogRecord } from "./log-file";
import { type Said, understand } from "./log-lines";
import { countWhere } from "./rows";
import type { Mention } from "./track";
import type { Place, Tracks } from "./tracks";

type Entry<Kind = Said["kind"]> = Extract<Said, { kind: Kind }> & { id: string; at: number };

/** A turn that has been silent for this long is taken to be over. */
const TURN_MS = 15 * MINUTE;
/** Hermes saves a failed turn, if it does, this soon after. */
const SAVING_MS = 10 * SECOND;
const MOST_MENTIONS = 100;

/** Turns the log into model calls, and into stand-ins for the messages of a failed turn that Hermes did not save. */
export class Calls {
  /** The turns under way, by row. A user's words are kept only here, in memory. */
  private readonly turns = new Map<string, { at: number; tagged: boolean; text?: string }>();
  private unclaimedFailures: Entry<"failed">[] = [];

  constructor(private readonly tracks: Tracks) {}

  /** `isCopy` is for errors.log, which repeats agent.log's failures without the successes between them. */
  read(record: LogRecord, at: number, { isCopy, backfill }: { isCopy: boolean; backfill: boolean }): void {
    const said = understand(record.text);
    if (!said || (isCopy && (said.kind !== "failed" || !record.session))) return;
    const entry = { ...said, at, id: `log.${digest(`${record.clock} ${record.session} ${record.text}`)}` };
    const row = said.session ?? record.session ?? this.guessRow(entry);
    if (row === undefined) {
      if (entry.kind === "failed") this.unclaimedFailures = [...this.unclaimedFailures.slice(-9), entry];
      return;
    }
    if (!isCopy) this.noteTurn(row, entry, record.session !== undefined, backfill);

    const place = this.tracks.placeOf(row);
    if (!place || this.wasEmptied(place)) return;
    const { failedAt, acceptedAt, reply } = place.track.state;
    if (!isCopy || at > Math.max(failedAt, acceptedAt, reply?.at ?? 0)) this.apply(place, entry, record);
  }

  private wasEmptied({ row }: Place): boolean {
    return row.endedAt !== null && countWhere(this.tracks.store, "session_id = ?", row.id) === 0;
  }

  /** Only when one turn is under way. A call without the id that its turn's records carry is someone else's. */
  private guessRow({ kind, at }: Entry): string | undefined {
    const [only, other] = [...this.turns].filter(([, turn]) => at - turn.at < TURN_MS);
    return only && !other && (kind === "tool" || !only[1].tagged) ? only[0] : undefined;
  }

  private noteTurn(row: string, entry: Entry, tagged: boolean, backfill: boolean): void {
    const known = this.turns.get(row);
    this.turns.delete(row);
    for (const [other, turn] of this.turns) if (entry.at - turn.at >= TURN_MS) this.turns.delete(other);
    if (entry.kind === "turn_over") return;
    // An old log can quote what has been purged since.
    const text = entry.kind !== "turn" ? known?.text : backfill ? undefined : entry.text;
    this.turns.set(row, { at: entry.at, tagged: tagged || Boolean(known?.tagged), text });
  }

  private apply(place: Place, entry: Entry, record: LogRecord): void {
    const { state } = place.track;
    const { id, at } = entry;
    switch (entry.kind) {
      case "turn":
        state.mentions = entry.chars > 0 ? [{ id, at, role: "user", chars: entry.chars }] : [];
        break;
      case "tool":
        if (state.mentions.length < MOST_MENTIONS)
          state.mentions.push({ id, at, role: "tool", tool: entry.tool, chars: entry.chars });
        break;
      case "accepted":
        state.acceptedAt = at;
        state.mentions = state.mentions.filter(({ role }) => role === "user");
        place.track.dismissStandIns(at);
        place.track.emit({ id, at, type: "request", ...entry.route, usage: entry.usage });
        break;
      case "failed":
        this.fail(place, entry);
        break;
      case "turn_over":
        // The gateway's own note of a failed turn names the session that the failures did not.
        if (!record.text.startsWith("Turn ended")) this.claimFailures(place, at);
    }
  }

  private claimFailures(place: Place, at: number): void {
    const recent = this.unclaimedFailures.splice(0).filter((failure) => at - failure.at < MINUTE);
    if (at - place.track.state.failedAt >= MINUTE) for (const failure of recent) this.fail(place, failure);
  }

  private fail(place: Place, { id, at, route, error }: Entry<"failed">): void {
    const { track, row } = place;
    const { state } = track;
    const { reply } = state;
    // A saved reply proves an accepted call, where the log has none or Hermes saved the turn only as it ended.
    if (reply && reply.at < at && Math.max(state.acceptedAt, state.failedAt) < reply.toMessageAt) {
      const repliedAt = state.inputAt === reply.at ? reply.at - 1 : reply.at;
      track.emit({ id: `log.reply.${reply.at}`, at: repliedAt, type: "request" });
    }
    for (const mention of this.unsaved(place, at)) {
      const text = mention.role === "user" ? this.turns.get(row.id)?.text : undefined;
      track.emit({ ...mention, type: "message", text });
      state.standIns = [...state.standIns.slice(1 - MOST_MENTIONS), mention];
    }
    state.mentions = [];
    state.failedAt = at;
    track.emit({ id, at, type: "request", ...route, error });
  }

  private unsaved({ row, track }: Place, failedAt: number): Mention[] {
    const { store } = this.tracks;
    const saved = (role: string, since: number): number =>
      countWhere(
        store,
        "session_id = ? AND role = ? AND timestamp BETWEEN ? AND ?",
        row.id,
        role,
        since / 1000,
        (failedAt + SAVING_MS) / 1000,
      );
    // A user's message bears the time at which the platform got it, which is before its turn began.
    const wasWaiting = (at: number): number =>
      countWhere(
        store,
        `role = 'user' AND id = (SELECT max(id) FROM messages
           WHERE session_id = ? AND role IN ('user', 'assistant', 'tool') AND timestamp < ?)`,
        row.id,
        at / 1000,
      );
    const { mentions, acceptedAt } = track.state;
    const asked = mentions.filter(({ role, at }) => role === "user" && !saved(role, at) && !wasWaiting(at));
    const results = mentions.filter(({ role }) => role === "tool");
    return [...asked, ...results.slice(results.length > 0 ? saved("tool", acceptedAt) : 0)];
  }
}
