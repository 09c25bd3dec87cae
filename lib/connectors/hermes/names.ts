import { asName } from "@/lib/import/formats/fields";
import { affinityKeys, isChat, rowsBackFrom, rowsOnFrom } from "./chats";
import { isOpen } from "./kinship";
import type { Ledger } from "./ledger";
import type { SessionRow, Store } from "./store";

/**
 * Hermes's rows under the names that the gateway sees: `gwk_…` for a chat, else the id of the conversation's first
 * row. A name is written down when first given, because what it is derived from can be deleted.
 */
export class Names {
  private readonly chats = new Map<string, Map<string, string>>();
  private version = 0;

  constructor(
    private readonly store: Store,
    private readonly ledger: Ledger,
  ) {}

  private freeAffinityKey(row: SessionRow): string | undefined {
    if (!isChat(this.store, row)) return undefined;
    const version = this.store.counter("data_version");
    if (version !== this.version || this.chats.size > 1000) this.chats.clear();
    this.version = version;

    const chat = `${row.source}|${row.key}`;
    const keys = this.chats.get(chat) ?? affinityKeys(this.store, row);
    this.chats.set(chat, keys);
    const key = keys.get(rowsOnFrom(this.store, row).at(-1)?.id ?? row.id);
    return key && this.ledger.rowsNamed(key).length === 0 ? key : undefined;
  }

  private derive(row: SessionRow): string {
    const rows = rowsBackFrom(this.store, row);
    for (const { id } of [...rows, ...rowsOnFrom(this.store, row)]) {
      const known = this.ledger.nameOf(id) ?? this.store.successionOf(id)?.session;
      if (known) return known;
    }
    return this.freeAffinityKey(row) ?? asName((rows.at(-1) ?? row).id);
  }

  of(row: SessionRow): string {
    const given = this.ledger.nameOf(row.id);
    // A conversation that `/resume` reopened goes on under the chat's new generation.
    const name = given ? (isOpen(row) && this.freeAffinityKey(row)) || given : this.derive(row);
    if (name !== given) this.ledger.name(row.id, name);
    return name;
  }

  /** Every row of the conversation with this name, oldest first. None, if it is not in this store. */
  rowsOf(name: string): SessionRow[] {
    return this.store.db.snapshot(() => {
      if (this.ledger.rowsNamed(name).length === 0) for (const row of this.candidatesFor(name)) this.of(row);
      const rows = this.ledger
        .rowsNamed(name)
        .flatMap((id) => this.store.session(id) ?? [])
        .flatMap((row) => [...rowsBackFrom(this.store, row), ...rowsOnFrom(this.store, row)]);
      return [...new Map(rows.map((row) => [row.id, row])).values()].sort(
        (a, b) => a.startedAt - b.startedAt,
      );
    });
  }

  private candidatesFor(name: string): SessionRow[] {
    if (!name.startsWith("gwk_") || !this.store.schema.has("sessions", "session_key"))
      return this.store.sessions("sessions.id = ?", name);
    return this.store.sessions("session_key IS NOT NULL").filter(({ id }) => !this.ledger.nameOf(id));
  }
}
