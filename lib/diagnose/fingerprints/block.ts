import { hash } from "node:crypto";

/** About seven English words or eleven Chinese characters. Anything shorter is matched only as a whole message. */
export const BLOCK = 32;
export const SHORTEST = 12;

/** What is kept of a block beside its hashes. */
export interface Traits {
  /** Under `BLOCK` only for a whole message that is shorter. */
  length: number;
  /** How far a copy can go on before and after the block without holding the next one whole. */
  before: number;
  after: number;
  prose: boolean;
  /** It is part of a list, a table or the like, and not what each row repeats. */
  listed: boolean;
  /** It is neither, and much of it is names and words that the author chose. */
  named: boolean;
  /** There is a quotation mark that near. */
  quoted: boolean;
}

// A block is two 32-bit words. The first is a rolling sum, by which it is found in one pass. The second holds 18 bits
// of its SHA-256, and these:
const [SHORT, PROSE, LISTED, QUOTED] = [1 << 10, 1 << 11, 1 << 12, 1 << 13];
/** No block is both. */
const NAMED = PROSE | LISTED;
const TRAIT_BITS = 14;
export const BLOCK_BYTES = 8;

export const MULTIPLIER = 0x9e3779b1;

export const roll = (sum: number, unit: number): number => Math.imul(sum + unit, MULTIPLIER);

/** Short blocks are all found by as much as the shortest has, so that one more pass serves every length. */
export function sumOf(block: Uint16Array): number {
  return (block.length < BLOCK ? block.subarray(0, SHORTEST) : block).reduce(roll, 0);
}

export function digestOf(block: Uint16Array): number {
  return Number.parseInt(hash("sha256", block, "hex").slice(0, 8), 16) >>> TRAIT_BITS;
}

export const digestIn = (word: number): number => word >>> TRAIT_BITS;

export const isWordingIn = (word: number): boolean => (word & NAMED) !== 0;

export function pack(
  digest: number,
  { length, before, after, prose, listed, named, quoted }: Traits,
): number {
  const extent = length < BLOCK ? SHORT | length : (before << 5) | after;
  const kind = (prose ? PROSE : 0) | (listed ? LISTED : 0) | (named ? NAMED : 0);
  return (digest << TRAIT_BITS) | extent | kind | (quoted ? QUOTED : 0);
}

export function traitsIn(word: number): Traits {
  const short = (word & SHORT) !== 0;
  return {
    length: short ? word & 31 : BLOCK,
    before: short ? 0 : (word >> 5) & 31,
    after: short ? 0 : word & 31,
    prose: (word & NAMED) === PROSE,
    listed: (word & NAMED) === LISTED,
    named: (word & NAMED) === NAMED,
    quoted: (word & QUOTED) !== 0,
  };
}
