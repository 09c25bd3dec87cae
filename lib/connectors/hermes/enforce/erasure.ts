import { counted } from "@/lib/text/phrases";
import type { Prints } from "./copies";
import { lacksTokenizer } from "./full-text";
import { Journal } from "./journal";
import { type Sweep, UNSWEPT } from "./other-sessions";
import { isTooLargeToRewrite } from "./scrub";
import type { Writer } from "./writer";

/** What is remembered of an erased session: ids and one-way fingerprints, and none of its text. */
export interface Erasure {
  /** When its rows were first deleted. */
  at: number | null;
  prints: Prints;
  callIds: string[];
  /** Messages that a successor, made by the gateway, still needs. */
  spared: number[];
  sweep: Sweep;
  /** What is still to be done before the deleted bytes are gone. */
  owes: "rewrite" | "truncation" | null;
  /** Since the last ack. */
  erased: { messages: number; files: number };
  left: { files: string[]; tables: string[]; links: string[] };
}

export const NEW_ERASURE: Erasure = {
  at: null,
  prints: { text: [], poison: [] },
  callIds: [],
  spared: [],
  sweep: UNSWEPT,
  owes: "rewrite",
  erased: { messages: 0, files: 0 },
  left: { files: [], tables: [], links: [] },
};

export const erasuresIn = (home: string): Journal<Erasure> => new Journal(home, "erased");

const MOST_LISTED = 8;

function listed(opening: string, names: string[]): string | false {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  return names.length > 0 && `${opening}: ${names.slice(0, MOST_LISTED).join(", ")}${more}.`;
}

/** For the ack. It names places, and quotes nothing. */
export function detailOf(store: Writer, { erased, sweep, left }: Erasure): string {
  return [
    erased.messages + erased.files > 0
      ? `Erased ${counted(erased.messages, "message")} and ${counted(erased.files, "file")} from Hermes's home.`
      : "Hermes's store holds none of its messages.",
    sweep.cleaned.length > 0 &&
      `Took copies out of ${counted(sweep.cleaned.length, "tool result")} in other sessions.`,
    listed("Not cleaned, to check by hand", left.files),
    listed("Links were removed, and not what they led to", left.links),
    listed("Still in these tables of state.db", left.tables),
    listed("Other Hermes sessions have some of the same text", sweep.quoting),
    isTooLargeToRewrite(store) &&
      "state.db is too large to rewrite while Hermes runs, so older copies may be in its free space: run `hermes sessions optimize`.",
    lacksTokenizer(store) &&
      "The CJK index was emptied, as its tokenizer is not in the home: run `hermes sessions optimize-storage`.",
  ]
    .filter(Boolean)
    .join(" ");
}
