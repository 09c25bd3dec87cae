import type { AgentEventInput } from "@/lib/contract/events";
import type { Ledger } from "../ledger";
import { Names } from "../names";
import type { SessionRow, Store } from "../store";
import { descriptionOf } from "./describe";
import { newState, Track, type TrackState } from "./track";

export interface Place {
  row: SessionRow;
  track: Track;
}

/** The conversations that one step of a pass touches, and the events that it makes. */
export class Tracks {
  readonly names: Names;
  readonly outbox: AgentEventInput[] = [];
  private readonly byName = new Map<string, Track>();
  private readonly byRow = new Map<string, Place | undefined>();

  constructor(
    readonly store: Store,
    readonly ledger: Ledger,
  ) {
    this.names = new Names(store, ledger);
  }

  private stateOf(name: string): TrackState | undefined {
    const saved = this.ledger.db.get<{ value: string }>("SELECT value FROM tracks WHERE name = ?", name);
    return saved && JSON.parse(saved.value);
  }

  private open(name: string, state: TrackState, row: SessionRow | undefined): Track {
    const description = row ? descriptionOf(this.store, this.names, row) : {};
    const track = new Track(name, state, description, this.ledger, this.outbox);
    this.byName.set(name, track);
    return track;
  }

  /** Undefined if the store has no such row. */
  placeOf(id: string): Place | undefined {
    if (this.byRow.has(id)) return this.byRow.get(id);
    const row = this.store.session(id);
    let place: Place | undefined;
    if (row) {
      const name = this.names.of(row);
      const track = this.byName.get(name) ?? this.open(name, this.stateOf(name) ?? newState(row), row);
      if (track.state.row !== row.id) track.description = descriptionOf(this.store, this.names, row);
      place = { row, track };
    }
    this.byRow.set(id, place);
    return place;
  }

  /** A page of the conversations that have not ended. A row is missing if Hermes has deleted it. */
  unended(after: string, limit: number): { track: Track; row: SessionRow | undefined }[] {
    const sql = "SELECT name, value FROM tracks WHERE ended = 0 AND name > ? ORDER BY name LIMIT ?";
    return this.ledger.db.all<{ name: string; value: string }>(sql, after, limit).map(({ name, value }) => {
      const state: TrackState = JSON.parse(value);
      const row = this.store.session(state.row);
      return { row, track: this.open(name, state, row) };
    });
  }

  /** Ends a step. The next reads Hermes's rows afresh. */
  save(): void {
    for (const track of this.byName.values()) track.save();
    this.byName.clear();
    this.byRow.clear();
  }
}
