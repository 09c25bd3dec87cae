import { NOTICES } from "@/lib/contract/notices";
import { type FingerprintIndex, indexFingerprints } from "@/lib/diagnose/fingerprints/make";
import { Passage, withNotices } from "@/lib/diagnose/fingerprints/passage";
import { scan } from "@/lib/diagnose/fingerprints/scan";

const REMOVED = "[Removed by Sessionward: this came from a session that has been erased.]";

/** How a session is known again once its rows are gone. */
export interface Prints {
  /** Fingerprints of all that it said, less what a successor carried over. */
  text: string[];
  /** Fingerprints of what the provider refused. */
  poison: string[];
}

function withoutPrints(text: string, { index, prints }: FingerprintIndex): string {
  return prints.length === 0 ? text : withNotices(text, scan(text, index, () => true)?.spans ?? []);
}

/** Edits a JSON document value by value, so that it stays one, and any other text whole. */
function edited(content: string, edit: (value: unknown) => unknown): string {
  let changed = false;
  const noting = (_: string, value: unknown): unknown => {
    const result = edit(value);
    changed ||= result !== value;
    return result;
  };
  try {
    const document = JSON.stringify(JSON.parse(content), noting);
    return changed ? document : content;
  } catch {
    return String(edit(content));
  }
}

/** Finds and removes an erased session's text in what other sessions hold. */
export class Copies {
  private readonly all: FingerprintIndex;
  private readonly poison: FingerprintIndex;

  /** `ids` are its rows in `sessions`, where they hold nothing but it. */
  constructor(
    private readonly ids: string[],
    { text, poison }: Prints,
  ) {
    this.all = indexFingerprints([...text, ...poison]);
    this.poison = indexFingerprints(poison);
  }

  /** A search result names the session that each hit is from, so the whole hit goes, however short its excerpts. */
  outOfSearch(content: string): string {
    return edited(content, (value) => {
      if (typeof value === "string") return this.hasHitIn(value) ? REMOVED : withoutPrints(value, this.all);
      const hit = value as { session_id?: string; removed?: string } | null;
      const isOurs = this.ids.includes(hit?.session_id ?? "") && hit?.removed !== REMOVED;
      return isOurs ? { session_id: hit?.session_id, removed: REMOVED } : value;
    });
  }

  /** Another tool may have read the same file by itself, so it loses only what the provider refused. */
  outOfResult(content: string): string {
    if (withoutPrints(content, this.poison) === content) return content;
    const cleaned = edited(content, (value) =>
      typeof value === "string" ? withoutPrints(value, this.poison) : value,
    );
    // It may have been spread over many values, none of them enough by itself.
    return withoutPrints(cleaned, this.poison) === cleaned ? cleaned : NOTICES.spans;
  }

  /** Whether it holds an excerpt, of a few sentences at least. */
  areIn(text: string): boolean {
    return scan(text, this.all.index, () => true) !== null;
  }

  /** Whether it holds so much as a phrase: notes and logs quote a line, not a page. */
  areQuotedIn(text: string): boolean {
    return new Passage(text)
      .matches(this.all.index, () => true)
      .some(({ prose, named, before, after }) => prose || named || before + after === 0);
  }

  /** A result that was cut short, or is quoted by another, cannot be taken apart. */
  private hasHitIn(text: string): boolean {
    if (!this.ids.some((id) => text.includes(id))) return false;
    const named = text.matchAll(/session_id\\*"\s*:\s*\\*"([^"\\]+)/g);
    return Array.from(named).some(([, id = ""]) => this.ids.includes(id));
  }
}
