import { describe, expect, test } from "vitest";
import { PROTOCOLS, readRequest } from "@/lib/protocols/request";
import { writeBody } from "@/test/wire-histories";
import { lineupOf } from "./lineup";
import { findCulprits } from "./search";

const turn = (name, outputs) => ({
  asks: [`Question ${name}`],
  rounds: [{ says: null, outputs: outputs.map((output) => `Result ${name}${output}`) }],
  answer: `Answer ${name}`,
});

describe.each(PROTOCOLS)("on $name", (protocol) => {
  function historyWith(results) {
    const turns = [
      ...Array.from({ length: 78 }, (_, name) => turn(name, ["a"])),
      turn("last", [...Array(results).keys()]),
    ];
    const { items } = readRequest(
      protocol,
      JSON.stringify(writeBody(protocol.name, { thinks: false, turns })),
    );
    return { items, lastTurn: items.slice(items.findIndex(({ text }) => text === "Question last")) };
  }
  const { items, lastTurn } = historyWith(3);

  async function probesFor(culprit, isNew, among = items) {
    const oracle = async (leftOut) => leftOut.some(({ item }) => item === culprit);
    const { culprits, probes } = await findCulprits(lineupOf(among, isNew), oracle, {
      budget: 40,
      thorough: false,
    });
    expect(culprits.map(({ item }) => item)).toEqual([culprit]);
    return probes;
  }

  test("every part of over 316 messages is found in 12 probes, and the last turn's in 4", async () => {
    expect(items.length).toBeGreaterThan(316);
    for (const culprit of items)
      expect(await probesFor(culprit, () => false)).toBeLessThanOrEqual(lastTurn.includes(culprit) ? 4 : 12);
  }, 60_000);

  test.each([
    [5, 4, 6],
    [8, 4, 8],
    [12, 4, 8],
    [13, 4, 10],
    [14, 5, 8],
    [30, 6, 9],
  ])(
    "of %i parallel results each takes %i probes, and the rest of their turn %i",
    async (results, most, rest) => {
      const { items, lastTurn } = historyWith(results);
      for (const isNew of [() => false, (item) => lastTurn.indexOf(item) > 0])
        for (const culprit of lastTurn) {
          expect(await probesFor(culprit, isNew, items)).toBeLessThanOrEqual(
            culprit.role === "tool" ? most : rest,
          );
        }
    },
  );

  test("a last turn of 11 parts, none of them ever accepted, keeps its 4 probes", async () => {
    const { items, lastTurn } = historyWith(5);
    expect(lastTurn).toHaveLength(11);
    for (const culprit of lastTurn) expect(await probesFor(culprit, () => false, items)).toBe(4);
  });

  test("the last turn keeps its 4 probes, however much else is new", async () => {
    for (const culprit of lastTurn)
      for (const isNew of [() => true, (item) => !lastTurn.includes(item) && items.indexOf(item) < 100])
        expect(await probesFor(culprit, isNew)).toBeLessThanOrEqual(4);
  });
});
