import { withoutMenus } from "./menus";
import { stockOf } from "./stock";
import { outside, type Word } from "./words";

// Code and markup are known by what their author named and wrote. The rest is the language's, which everybody uses.

const LANGUAGE = new Set(
  `abstract and any apply args arguments array assign async await bind bool boolean break call callback
  capture case catch char class concat configurable console const constructor continue create data def
  default define defined del delete desc descriptor descriptors development div done elif else end enum
  enumerable env err error except export exports extends false final finally float for from func function
  get global has helper hint index init input instance instanceof int interface interop is iterator key keys
  length let method mod module name names new next nil node none not null number obj object of own primitive
  private process production promise prop properties property props protected proto prototype public push
  raise readonly reflect reject require resolve result return self set slice source span stack static step
  strict string struct super switch symbol target then this throw to trace true try type typed typeof uint
  undefined unknown use val value values var void while window with writable yield`.split(/\s+/),
);

/** A minifier's names are short, and a compiler's begin with underscores. */
function isOwn({ letters, gap }: Word): boolean {
  if (/(?:__|\W_)$/.test(gap.slice(-2))) return false;
  return letters
    .split(/(?<=[a-z])(?=[A-Z])|\d+/)
    .some((part) => (part.length > 2 || /[^ -~]/.test(part)) && !LANGUAGE.has(part.toLowerCase()));
}

export function namesOf(text: string, words: Word[]): Word[] {
  return outside(stockOf(text), withoutMenus(words)).filter(isOwn);
}
