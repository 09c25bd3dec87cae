import { MULTIPLIER, roll } from "./block";

/** The low bits of a rolling sum are poorly mixed, so it is mixed again. */
function maskOf(sum: number): number {
  const mixed = Math.imul(sum ^ (sum >>> 15), 0x85ebca6b);
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17));
}

/** A Bloom filter of rolling sums. A sum's three bits are in one word, so that a look-up reads memory once. */
export class Sieve {
  private readonly words: Int32Array;
  private readonly shift: number;
  private isEmpty = true;

  constructor(
    private readonly window: number,
    wordBits: number,
  ) {
    this.words = new Int32Array(2 ** wordBits);
    this.shift = 32 - wordBits;
  }

  add(sum: number): void {
    const at = sum >>> this.shift;
    this.words[at] = (this.words[at] ?? 0) | maskOf(sum);
    this.isEmpty = false;
  }

  /** Adds to `starts`, under its sum, each window of `units` that may have been added. */
  sift(units: Uint16Array, starts: Map<number, number[]>): void {
    if (this.isEmpty) return;
    const { words, shift, window } = this;
    let leaving = 1;
    let sum = 0;
    for (let at = 0; at < window; at++) leaving = Math.imul(leaving, MULTIPLIER);
    for (let at = 0; at < window - 1; at++) sum = roll(sum, units[at] ?? 0);
    for (let start = 0, last = units.length - window; start <= last; start++) {
      sum = roll(sum, units[start + window - 1] ?? 0);
      const mask = maskOf(sum);
      if (((words[sum >>> shift] ?? 0) & mask) === mask) note(starts, sum, start);
      sum = (sum - Math.imul(units[start] ?? 0, leaving)) | 0;
    }
  }
}

function note(starts: Map<number, number[]>, sum: number, start: number): void {
  const known = starts.get(sum);
  if (known) known.push(start);
  else starts.set(sum, [start]);
}
