import type { Document } from "./corpus";
import { type Culprit, isOfLicence } from "./culprits";

export const PARTS = ["Code", "Markup", "Repeated in another file", "Licences"] as const;
export type Part = (typeof PARTS)[number];

/** What several files have word for word cannot be both caught and never hit. */
export function partOf(excerpt: string, culprit: Culprit, documents: Document[]): Part {
  if (isOfLicence(excerpt, culprit)) return "Licences";
  const isRepeated = documents.some(
    ({ source, path, text }) => source === culprit.source && path !== culprit.path && text.includes(excerpt),
  );
  if (isRepeated) return "Repeated in another file";
  return /<\/[a-z]|\w="/.test(excerpt) ? "Markup" : "Code";
}
