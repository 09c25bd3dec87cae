import type { Directive } from "@/lib/contract/directives";
import { SECOND } from "@/lib/runtime/time";
import type { MessageRow } from "../follow/rows";
import type { SessionRow } from "../store";
import { type Generation, generationsOf, idsOf } from "./marks";
import { messagesWhere } from "./stored-messages";
import { ANY_OF, type Writer } from "./writer";

/** Where one of the server's sessions is in the store. Its name is shared with those before and after a rebuild. */
export class Target {
  readonly rows: SessionRow[];
  /** Those that hold nothing else. The others go on past `until`: the gateway rebuilt them, or the user resumed them. */
  readonly whole: SessionRow[];
  /** Epoch seconds. */
  readonly until: number;
  private readonly own: Generation | undefined;
  private readonly earlier: Generation[];
  private readonly later: Generation[];

  /** `erasedAt` is when it was first erased, if it has been. */
  constructor(
    private readonly store: Writer,
    conversation: SessionRow[],
    { sessionId, closesAt }: Directive,
    erasedAt: number | null,
  ) {
    const generations = generationsOf(store, conversation);
    const closing = generations.findIndex(({ openedBy }) => openedBy?.sessionId === sessionId);
    const closedAt = generations[closing]?.openedBy?.at ?? (closesAt ? Date.parse(closesAt) : null);
    const end = closedAt ?? erasedAt ?? Number.MAX_SAFE_INTEGER;
    const position =
      closing === -1 ? generations.findLastIndex(({ openedBy }) => (openedBy?.at ?? 0) < end) : closing - 1;
    this.own = generations[position];
    this.earlier = generations.slice(0, Math.max(0, position));
    this.later = generations.slice(position + 1);
    this.until = end / SECOND;
    this.rows = (this.own?.rows ?? []).filter(({ startedAt }) => startedAt <= this.until);
    this.whole = this.rows.filter((row) => !this.goesOn(row));
  }

  /** What is written to a row that has ended is a late copy of its history. */
  private goesOn({ id, endedAt }: SessionRow): boolean {
    if (endedAt !== null && endedAt <= this.until) return false;
    const later = "SELECT 1 FROM messages WHERE session_id = ? AND timestamp >= ? LIMIT 1";
    return this.store.list(later, id, this.until).length > 0;
  }

  /** Compacted and undone ones too, and the originals of what it carried over. */
  messages(): MessageRow[] {
    const own = `session_id IN ${ANY_OF} AND (timestamp < ? OR session_id IN ${ANY_OF})`;
    const [rows, whole] = [this.rows, this.whole].map((each) => JSON.stringify(idsOf(each)));
    return [...this.originals(), ...messagesWhere(this.store, own, rows ?? "", this.until, whole ?? "")];
  }

  /** What its successors start with, which a purge spares. */
  carriedOn(): MessageRow[] {
    return this.later.flatMap((generation) => this.openingOf(generation));
  }

  /** The rows whose messages it may have. */
  touched(): string[] {
    return idsOf([...this.earlier.flatMap(({ rows }) => rows), ...this.rows]);
  }

  private openingOf({ rows: [first], openedBy }: Generation): MessageRow[] {
    if (!first || !openedBy) return [];
    return messagesWhere(this.store, "session_id = ? AND id <= ?", first.id, openedBy.carriedThrough);
  }

  private originals(): MessageRow[] {
    const keyOf = ({ role, content, calls }: MessageRow): string => JSON.stringify([role, content, calls]);
    const carried = new Set((this.own ? this.openingOf(this.own) : []).map(keyOf));
    if (carried.size === 0) return [];
    const rows = JSON.stringify(idsOf(this.earlier.flatMap((generation) => generation.rows)));
    return messagesWhere(this.store, `session_id IN ${ANY_OF}`, rows).filter((message) =>
      carried.has(keyOf(message)),
    );
  }
}
