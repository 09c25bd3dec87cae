import { isCode, LONGEST_GAP, PAR, type Stretch, stretchesOf, UNSPACED, type Word } from "./words";

// Moderation refuses language. What unrelated texts share at length is mostly something else: code, markup, menus
// and licences. So sentences are the best evidence that a text has come back.

const LONGEST_MENU_ITEM = 6;
const LINE_BREAK = /\n|(?<!\\)\\+n/;
const CODE_OR_CELL = /[={}|]|&&|\);|^\\*":\s*(?:\\*"|[[\d])/;
const JOINS_WORDS = /\s|\\[nt]|^[-'/_,.!?:;`~*]{1,3}$|[^ -~]|\\u/;
/** Spaces, and what sentences put next to them. A colon more often follows a key. No character fits two ways. */
const BETWEEN_WORDS = /^(?:[\s\d,.;!?'"`()[\]*#>/$%-]|\\+[nrt"]|[^ -~\s])*$/;

const isItem = ({ letters }: Word): boolean => letters.length <= LONGEST_MENU_ITEM && UNSPACED.test(letters);

/** Chinese has no spaces but between the items of a list. */
function isNextItem(word: Word, previous: Word): boolean {
  return isItem(word) && isItem(previous) && /^[ -~\s]*\s[ -~\s]*$/.test(word.gap.slice(0, LONGEST_GAP));
}

function continues(word: Word, previous: Word): boolean {
  // What begins a line, such as a comment's mark, is no part of the sentence.
  const [ending = ""] = word.gap.split(LINE_BREAK, 1);
  return !CODE_OR_CELL.test(ending) && JOINS_WORDS.test(word.gap) && !isNextItem(word, previous);
}

/** Menus and titles are capitalised throughout. */
function worthOf(word: Word): number {
  const { letters, gap } = word;
  // A name that is set as code stands in a sentence.
  if (/`[~.]?$/.test(gap.slice(-2))) return PAR;
  if (isCode(word)) return 0;
  const isPlain = gap.length === 1 ? /\s/.test(gap) : BETWEEN_WORDS.test(gap.slice(0, LONGEST_GAP));
  return isPlain && !/^[A-Z][a-z]/.test(letters) ? 1 : 0.25;
}

/** The stretches of a gist that read as sentences, in order. */
export const proseOf = (words: Word[]): Stretch[] => stretchesOf(words, { continues, worthOf });
