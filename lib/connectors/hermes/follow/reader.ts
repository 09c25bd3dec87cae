import type { Ledger } from "../ledger";
import type { Store } from "../store";
import { Calls } from "./calls";
import { History } from "./history";
import { instantOf, zoneLag } from "./log-clock";
import type { Log, LogPosition } from "./log-file";
import { highestId, keyOf, marksWhere, pageOf } from "./rows";
import type { Track } from "./track";
import { Tracks } from "./tracks";

interface RowCursor {
  id: number;
  key?: string;
}

interface LogCursor {
  position?: LogPosition;
  at: number;
}

const RECORDS_PER_STEP = 2000;
const TRACKS_PER_STEP = 500;

/** Reads what is new in a home. Each generator yields where the events so far may be sent and the ledger committed. */
export class Reader {
  readonly tracks: Tracks;
  readonly history: History;
  private readonly calls: Calls;

  constructor(
    readonly store: Store,
    private readonly ledger: Ledger,
  ) {
    this.tracks = new Tracks(store, ledger);
    this.history = new History(this.tracks);
    this.calls = new Calls(this.tracks);
  }

  get cursor(): RowCursor {
    return this.ledger.noted("rows") ?? { id: 0 };
  }

  /** Whether this is not the store that was read so far, but a backup of it or a new one. */
  isAnotherStore(): boolean {
    const { id, key } = this.cursor;
    const [there] = marksWhere(this.store, "id = ?", id);
    return there ? keyOf(there) !== key : highestId(this.store) < id;
  }

  private step<Result>(read: () => Result): Result {
    const result = this.store.db.snapshot(read);
    this.tracks.save();
    return result;
  }

  *rows(through: number): Generator<void> {
    for (;;) {
      const last = this.step(() => {
        const page = pageOf(this.store, this.cursor.id, through);
        for (const message of page) this.history.read(message);
        return page.at(-1);
      });
      if (!last) return;
      this.ledger.note("rows", { id: last.id, key: keyOf(last) });
      yield;
    }
  }

  *log(log: Log, backfill: boolean): Generator<void> {
    const cursor = this.ledger.noted<LogCursor>(log.name) ?? { at: 0 };
    const reading = { isCopy: log.name !== "agent.log", backfill };
    let lag: number | undefined;
    let count = 0;
    const save = (): void => {
      this.tracks.save();
      this.ledger.note(log.name, cursor);
    };
    for (const [record, position] of log.after(cursor.position)) {
      lag ??= this.lagOf(log);
      cursor.position = position;
      const at = record ? instantOf(record.clock, cursor.at, Date.now()) : Number.NaN;
      if (record && !Number.isNaN(at)) {
        cursor.at = at;
        this.calls.read(record, at + lag, reading);
      }
      if (++count % RECORDS_PER_STEP > 0) continue;
      save();
      yield;
    }
    if (count > 0) save();
  }

  private lagOf(log: Log): number {
    const lastWrite = log.lastWrite();
    const lag = (lastWrite && zoneLag(this.store, lastWrite)) ?? this.ledger.noted<number>("zoneLag") ?? 0;
    this.ledger.note("zoneLag", lag);
    return lag;
  }

  private *eachUnended(visit: (open: ReturnType<Tracks["unended"]>[number]) => void): Generator<void> {
    for (let after: Track | undefined; ; yield) {
      after = this.step(() => {
        const page = this.tracks.unended(after?.name ?? "", TRACKS_PER_STEP);
        page.forEach(visit);
        return page.at(-1)?.track;
      });
      if (!after) return;
    }
  }

  review(): Generator<void> {
    const { id } = this.cursor;
    return this.eachUnended(({ track, row }) => this.history.review(track, row, id));
  }

  dropMissing(): Generator<void> {
    return this.eachUnended(({ track, row }) =>
      row ? this.history.dropMissing(track) : this.history.review(track, row, 0),
    );
  }
}
