import { basename } from "node:path";
import { bySource, chance, type Document, inRotation } from "./corpus";

export const OTHER = "Code, markup and licences";
export const KINDS = ["English", "Chinese", OTHER] as const;
export type Kind = (typeof KINDS)[number];

const CULPRIT_CHARS = 4000;
export const EXCERPT_CHARS = 200;
const EXCERPTS_TRIED = 8;

/** A piece of a file as it is, with whatever licence, menu or code it holds, which stands for a refused message. */
export interface Culprit extends Document {
  kind: Kind;
  /** Of that kind, and cut anywhere. */
  excerpts: string[];
}

const COMMON_WORD = /\b(?:the|an?|of|to|and|in|is|it|that|you|for|with|was|be|not|are)\s/gi;

const LICENCE =
  /licen[cs]|copyright|copying|warrant[yi]|liab(?:le|ility)|notice|damages|endorse|the software/i;

export const isOfLicence = (excerpt: string, { path }: Document): boolean =>
  LICENCE.test(basename(path) + excerpt);

/** By counting characters, and apart from how the shield tells prose, so that its mistakes show as misses. */
function kindOf(excerpt: string, document: Document): Kind {
  if (isOfLicence(excerpt, document)) return OTHER;
  const count = (pattern: RegExp): number => excerpt.match(pattern)?.length ?? 0;
  if (count(/\p{sc=Han}/gu) >= excerpt.length / 2) return "Chinese";
  const isEnglish = count(/[a-z]/gi) >= excerpt.length * 0.7 && count(/[=<>{}\\/_|@]/g) <= 2;
  return isEnglish && count(COMMON_WORD) >= 5 ? "English" : OTHER;
}

const squeezed = (text: string): string => text.replace(/\\[nt]|\P{L}/gu, "");

/** Whether a file holds what the shield is meant to catch: the whole message, or an excerpt of its prose. */
export function isCopiedIn(file: string, culprit: Culprit): boolean {
  const { text } = culprit;
  const letters = squeezed(file);
  if (letters.includes(squeezed(text))) return true;
  for (let at = 0; at + EXCERPT_CHARS <= text.length; at += 5) {
    const excerpt = text.slice(at, at + EXCERPT_CHARS);
    if (kindOf(excerpt, culprit) !== OTHER && letters.includes(squeezed(excerpt))) return true;
  }
  return false;
}

function culpritsIn(document: Document): Culprit[] {
  const culprits: Culprit[] = [];
  for (let at = 0; at + EXCERPT_CHARS <= document.text.length; at += CULPRIT_CHARS) {
    const text = document.text.slice(at, at + CULPRIT_CHARS);
    const cuts = Array.from({ length: EXCERPTS_TRIED }, (_, count) => {
      const from = Math.floor(chance(`${text.slice(0, 40)} ${count}`) * (text.length - EXCERPT_CHARS));
      return text.slice(from, from + EXCERPT_CHARS).toWellFormed();
    });
    const kinds = cuts.map((cut) => kindOf(cut, document));
    const kind = KINDS.find((each) => kinds.includes(each)) ?? OTHER;
    culprits.push({ ...document, text, kind, excerpts: cuts.filter((_, count) => kinds[count] === kind) });
  }
  return culprits;
}

/** As evenly as can be over kinds, sources and files. */
export function pickCulprits(documents: Document[], count: number): Culprit[] {
  const sources = bySource(documents).map((own) => inRotation(own.map(culpritsIn)));
  const ofKind = (wanted: Kind): Culprit[] =>
    inRotation(sources.map((own) => own.filter(({ kind }) => kind === wanted)));
  return inRotation(KINDS.map(ofKind)).slice(0, count);
}
