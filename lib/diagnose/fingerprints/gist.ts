/** What is left of a text however it is wrapped, numbered, highlighted or escaped: its words, run together. */
export interface Gist {
  /** Each code unit, as many times as UTF-8 has bytes for it, so that a length says as much in any script. */
  units: Uint16Array;
  /** Where each of them begins in the text. */
  offsets: Uint32Array;
}

const [BACKSLASH, QUOTE, COLON, HYPHEN, LINE_FEED, BLANK] = [0x5c, 0x22, 0x3a, 0x2d, 0x0a, 0x20];
// Escaping twice doubles the backslash, so any run of them counts as one.
const ESCAPE = /\\+(?:u[\da-fA-F]{4}|["bfnrt])?/y;

/** What follows `<`, `&` or the escape character in a highlight tag, an entity or a terminal's colour. */
const MARKUP =
  /\\*\/?(?:b|i|u|em|strong|mark|span|font)(?: [^<>\n]{0,80}?)?(?:>|\\+u003e)|(?:#\w{2,6}|amp|lt|gt|quot|apos|nbsp);|\[[\d;]{0,20}[mK]/y;
/** What grep and its like put before a line: `src/a.ts:12:`, `a.ts-12-`, `docs/NEWS:` or `L12:`. A timestamp is none. */
const LINE_LABEL = /(?![\d-]{10}T)(?:[^\s:"\\，。]{0,200}[./][\w-]{1,40}(?::|-\d+-)|[\w-]{1,40}:\d+:|L\d+:)/y;
const LONGEST_LABEL = 256;

// What a unit does to a word, as bits, so that plain ASCII is read with no branch for the processor to guess wrong.
const [OPENS, CONTINUES, COUNTS] = [1, 2, 4];
// A number counts only as part of a word, so that line numbers do not, wherever the lines are broken.
const [SPACE, PUNCTUATION, DIGIT, LETTER] = [0, CONTINUES, CONTINUES | COUNTS, OPENS | COUNTS];
const [TWO_BYTES, THREE_BYTES, LINE_START, MARKUP_START, ESCAPE_START, UNKNOWN] = [8, 9, 10, 11, 12, 13];
const KINDS = new Uint8Array(0x10000).fill(UNKNOWN);

function kindOf(character: string): number {
  if (/[a-zA-Z]/.test(character)) return LETTER;
  if (/[\p{L}\p{M}]/u.test(character)) return Buffer.byteLength(character) === 2 ? TWO_BYTES : THREE_BYTES;
  if (!character.isWellFormed()) return TWO_BYTES;
  if (/\d/.test(character)) return DIGIT;
  if ('\n\r"'.includes(character)) return LINE_START;
  if ("<&\x1b".includes(character)) return MARKUP_START;
  if (character === "\\") return ESCAPE_START;
  return character.trim() === "" ? SPACE : PUNCTUATION;
}

function kindOfUnit(unit: number): number {
  if (KINDS[unit] === UNKNOWN) KINDS[unit] = kindOf(String.fromCharCode(unit));
  return KINDS[unit] ?? UNKNOWN;
}

function skip(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

/** Few lines begin with a word that has a colon or a hyphen and a digit in it, and only those need the pattern. */
function skipLabel(text: string, codes: Uint16Array, from: number): number {
  const end = Math.min(codes.length, from + LONGEST_LABEL);
  for (let at = from; at < end; at++) {
    const unit = codes[at] ?? 0;
    if (unit === BLANK || unit === LINE_FEED || unit === QUOTE || unit === BACKSLASH) break;
    if (unit === COLON && at === from) break;
    if (unit === COLON || (unit === HYPHEN && kindOfUnit(codes[at + 1] ?? 0) === DIGIT))
      return skip(LINE_LABEL, text, from);
  }
  return from;
}

/** Where the character that begins at `offset` ends, escaped or not. */
export function endOfUnit(text: string, offset: number): number {
  return Math.max(offset + 1, skip(ESCAPE, text, offset));
}

function unescaped(text: string, from: number, to: number): number {
  if (to - from > 5 && text[to - 5] === "u") return Number.parseInt(text.slice(to - 4, to), 16);
  const letter = text[to - 1];
  return letter === "n" || letter === "r" || letter === '"' ? LINE_FEED : BLANK;
}

/** Room for a text this long is used again: new arrays for each text cost more to collect than it does to read. */
const MOST_KEPT = 1 << 19;
const kept = roomFor(MOST_KEPT);

/** One unit is spare, since each is written before it is known to count. */
function roomFor(length: number): Gist & { codes: Uint16Array } {
  const most = 3 * length + 1;
  return { codes: new Uint16Array(length), units: new Uint16Array(most), offsets: new Uint32Array(most) };
}

/** It is overwritten by the next call. */
export function gistOf(text: string): Gist {
  const room = text.length <= MOST_KEPT ? kept : roomFor(text.length);
  // An array is quicker to read than a string.
  Buffer.from(room.codes.buffer).write(text, "utf16le");
  return read(text, room.codes.subarray(0, text.length), room);
}

function read(text: string, codes: Uint16Array, { units, offsets }: Gist): Gist {
  let length = 0;
  let inWord = 0;
  for (let next = skipLabel(text, codes, 0); next < codes.length; ) {
    const offset = next++;
    let unit = codes[offset] ?? 0;
    let kind = KINDS[unit] ?? UNKNOWN;
    if (kind === THREE_BYTES) {
      // The quick way for Chinese. The third copy is written below.
      units[length] = units[length + 1] = unit;
      offsets[length] = offsets[length + 1] = offset;
      length += 2;
      kind = LETTER;
    } else if (kind >= TWO_BYTES) {
      kind = kindOfUnit(unit);
      if (kind === ESCAPE_START) {
        next = endOfUnit(text, offset);
        unit = unescaped(text, offset, next);
        kind = unit === BACKSLASH ? PUNCTUATION : kindOfUnit(unit);
      }
      if (kind === MARKUP_START) {
        next = skip(MARKUP, text, next);
        kind = PUNCTUATION;
      } else if (kind === LINE_START) {
        next = skipLabel(text, codes, next);
        kind = SPACE;
      } else if (kind >= TWO_BYTES) {
        for (let more = kind === TWO_BYTES ? 1 : 2; more > 0; more--) {
          units[length] = unit;
          offsets[length++] = offset;
        }
        kind = LETTER;
      }
    }
    units[length] = unit;
    offsets[length] = offset;
    inWord = (kind & OPENS) | (inWord & (kind >> 1));
    length += inWord & (kind >> 2);
  }
  return { units: units.subarray(0, length), offsets: offsets.subarray(0, length) };
}
