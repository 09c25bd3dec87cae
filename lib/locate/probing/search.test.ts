import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { wrongFindings } from "@/test/random-refusals";
import { Stuck } from "./evidence";
import { findCulprits } from "./search";

const RUNS = { seed: 4, numRuns: 100 };
const lineup = (count, recent, lesserOf = (_) => undefined) => ({
  parts: Array.from({ length: count }, (_, part) => part),
  likeliest: recent,
  recent,
  lesserOf,
});

/** `refuses` is told which parts a probe holds. */
async function search(parts, refuses, budget = 200, thorough = false) {
  let sent = 0;
  const oracle = async (leftOut) => !refuses((part) => !leftOut.includes(part), ++sent);
  const conclusion = await findCulprits(parts, oracle, { budget, thorough });
  expect(conclusion.probes).toBe(sent);
  return { ...conclusion, culprits: conclusion.culprits.toSorted((a, b) => a - b) };
}

const someOf = (count, minLength, maxLength) =>
  fc.uniqueArray(fc.nat(count - 1), { minLength, maxLength }).map((parts) => parts.sort((a, b) => a - b));

describe("one culprit", () => {
  test.each([
    [0, 4],
    [1, 4],
    [3, 4],
    [8, 4],
    [9, 4],
    [13, 4],
    [14, 5],
    [30, 6],
    [100, 8],
  ])("among 316, of which %i are the last turn's and take %i probes", async (recent, most) => {
    for (let culprit = 0; culprit < 316; culprit++) {
      const { probes, ...conclusion } = await search(lineup(316, recent), (has) => has(culprit));
      expect(conclusion).toMatchObject({ culprits: [culprit], together: false, impasse: null });
      expect(probes).toBeLessThanOrEqual(culprit < recent ? most : 12);
    }
  });

  test("among up to 1,000, takes no more than 12 probes", () =>
    fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: 1000 }), fc.nat(40), fc.nat(), async (count, recent, at) => {
        const found = await search(lineup(count, recent), (has) => has(at % count));
        expect(found.culprits).toEqual([at % count]);
        expect(found.probes).toBeLessThanOrEqual(12);
      }),
      RUNS,
    ));

  test("the oldest part keeps its 12 probes, however much room the recent ones take", async () => {
    for (let recent = 12; recent < 120; recent++) {
      const found = await search({ ...lineup(346, recent), likeliest: 12 }, (has) => has(345));
      expect(found).toMatchObject({ culprits: [345], probes: 12 });
    }
  });

  test("an attachment is blamed without its innocent text, and guilty text is blamed", async () => {
    for (let media = 0; media < 20; media++) {
      const parts = lineup(30, 7, (part) => (part === media + 1 ? media : undefined));
      const attached = await search(parts, (has) => has(media) && has(media + 1));
      expect(attached).toMatchObject({ culprits: [media], together: false });
      expect(await search(parts, (has) => has(media + 1))).toMatchObject({ culprits: [media + 1] });
    }
  });
});

test("several culprits are all found, and three fit the default budget", () =>
  fc.assert(
    fc.asyncProperty(someOf(316, 2, 3), fc.nat(8), async (culprits, recent) => {
      const found = await search(lineup(316, recent), (has) => culprits.some(has), 40);
      expect(found).toMatchObject({ culprits, together: false, impasse: null });
    }),
    RUNS,
  ));

test("however wide the last turn, a steady provider never has an innocent part blamed, or a partial finding confirmed", () =>
  fc.assert(
    fc.asyncProperty(someOf(30, 2, 3), fc.nat(30), fc.boolean(), async (culprits, recent, thorough) => {
      const found = await search(lineup(316, recent), (has) => culprits.some(has), 200, thorough);
      expect(found.impasse).toBeNull();
      expect(culprits).toEqual(expect.arrayContaining(found.culprits));
      expect(found.confirmed).toBe(found.culprits.length === culprits.length);
      if (thorough) expect(found.confirmed).toBe(true);
    }),
    RUNS,
  ));

describe("against a provider that refuses at random", () => {
  describe.each([
    [20, 1],
    [316, 3],
  ])("among %i parts, of which %i are the last turn's", (count, recent) => {
    test.each([0.1, 0.3, 0.5, 0.7, 0.9])("%f of the time", async (refusals) => {
      // Each part that can be named takes one of the 2^4 or 2^12 ways in which its probes can be answered.
      const forced = recent / 2 ** 4 + (count - recent) / 2 ** 12;
      const trial = { parts: count, recent, refusals, tries: 300 };
      const quick = await wrongFindings({ ...trial, thorough: false });
      expect(quick.found).toBeLessThanOrEqual(forced + 0.06);
      expect(quick.confirmed).toBeLessThanOrEqual(0.015);
      expect((await wrongFindings({ ...trial, thorough: true })).found).toBeLessThanOrEqual(0.015);
    });
  });
});

test("parts that fail only together are all named", () =>
  fc.assert(
    fc.asyncProperty(someOf(316, 2, 3), fc.nat(4), async (culprits, recent) => {
      const found = await search(lineup(316, recent), (has) => culprits.every(has));
      expect(found).toMatchObject({ culprits, together: true, impasse: null });
    }),
    RUNS,
  ));

test("under a score over the whole history, what is found is enough, and no more than enough", () =>
  fc.assert(
    fc.asyncProperty(someOf(100, 6, 12), fc.integer({ min: 1, max: 3 }), async (scoring, over) => {
      const refuses = (has) => scoring.filter(has).length > scoring.length - over;
      const { culprits, impasse } = await search(lineup(100, 3), refuses);
      expect(impasse).toBeNull();
      expect(culprits.filter((part) => scoring.includes(part))).toHaveLength(over);
      expect(culprits).toHaveLength(over);
    }),
    RUNS,
  ));

test("whatever the answers and the budget, a result means a refused probe, and an accepted one with no culprit", () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(40),
      fc.nat(8),
      fc.array(fc.boolean(), { minLength: 1, maxLength: 30 }),
      async (count, recent, answers) => {
        const log = [];
        const oracle = async (leftOut) => answers[log.push(leftOut) - 1];
        const { culprits, impasse } = await findCulprits(lineup(count, recent), oracle, {
          budget: answers.length,
          thorough: false,
        });
        expect(log.length).toBeLessThanOrEqual(answers.length);
        if (impasse) return;
        const passed = log.filter((_, probe) => answers[probe]);
        expect(passed.length).toBeLessThan(log.length);
        expect(passed.some((leftOut) => leftOut.every((part) => culprits.includes(part)))).toBe(true);
      },
    ),
    { ...RUNS, numRuns: 1000 },
  ));

describe("it is inconclusive", () => {
  test.each([
    ["accepted", () => false],
    ["incurable", () => true],
    ["contradiction", (_, probe) => probe <= 3],
  ])("%s", async (impasse, refuses) => {
    expect(await search(lineup(316, 3), refuses)).toMatchObject({ impasse, culprits: [] });
  });

  test("when the budget runs out, with what it has as leads", async () => {
    const found = await search(lineup(316, 3), (has) => has(50) || has(300), 14);
    expect(found).toMatchObject({ impasse: "budget", probes: 14, culprits: [300] });
  });

  test("when a thorough search cannot afford to confirm", async () => {
    const found = await search(lineup(316, 3), (has) => has(0), 6, true);
    expect(found).toMatchObject({ impasse: "budget", culprits: [0], confirmed: false });
  });

  test("when a probe gives no evidence", async () => {
    const oracle = () => Promise.reject(new Stuck("other_refusal"));
    expect(await findCulprits(lineup(9, 3), oracle, { budget: 40, thorough: false })).toMatchObject({
      impasse: "other_refusal",
    });
  });
});
