import { roll } from "@/lib/diagnose/fingerprints/block";
import { Sieve } from "@/lib/diagnose/fingerprints/sieve";
import type { Document } from "./corpus";
import { type Culprit, EXCERPT_CHARS, isOfLicence } from "./culprits";

export const PARTS = ["Code", "Markup", "Repeated in another file", "Licences"] as const;
type Part = (typeof PARTS)[number];

const SIEVE_BITS = 16;

function codesOf(text: string): Uint16Array {
  const codes = new Uint16Array(text.length);
  Buffer.from(codes.buffer).write(text, "utf16le");
  return codes;
}

/** The files that have each excerpt, character for character. */
export function holdersOf(excerpts: string[], documents: Document[]): Map<string, Set<Document>> {
  const holders = new Map(excerpts.map((excerpt) => [excerpt, new Set<Document>()]));
  const sieve = new Sieve(EXCERPT_CHARS, SIEVE_BITS);
  for (const excerpt of excerpts) sieve.add(codesOf(excerpt).reduce(roll, 0));
  for (const document of documents) {
    const starts = new Map<number, number[]>();
    sieve.sift(codesOf(document.text), starts);
    for (const [start = 0] of starts.values())
      holders.get(document.text.slice(start, start + EXCERPT_CHARS))?.add(document);
  }
  return holders;
}

/** What several files have word for word cannot be both caught and never hit. */
export function partOf(excerpt: string, culprit: Culprit, holders: Iterable<Document> = []): Part {
  if (isOfLicence(excerpt, culprit)) return "Licences";
  if ([...holders].some(({ source, path }) => source === culprit.source && path !== culprit.path))
    return "Repeated in another file";
  return /<\/[a-z]|\w="/.test(excerpt) ? "Markup" : "Code";
}
