import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { zstdFrame } from "@/test/zstd";
import { RecordStream } from "./records";

function read(content, chunkSize = 65_536) {
  const bytes = Buffer.from(content);
  const stream = new RecordStream();
  const lines = [];
  for (let start = 0; start < bytes.length; start += chunkSize)
    lines.push(...stream.push(bytes.subarray(start, start + chunkSize)));
  return [...lines, ...stream.pause()].map(({ line, record, reason }) => [line, record ?? reason]);
}

const [A, B] = [{ a: "货运 🚢" }, { b: 2 }];
const [a, b] = [JSON.stringify(A), JSON.stringify(B)];

test.each([
  ["a byte-order mark", `\uFEFF${a}\n${b}\n`],
  ["CRLF", `${a}\r\n${b}\r\n\r\n`],
  ["no last newline", `${a}\n${b}`],
  ["a torn last line", `${a}\n${b}\n{"c":`],
  ["a last line torn inside a character", Buffer.from(`${a}\n${b}\n{"c":"货`).subarray(0, -1)],
])("%s is ordinary", (_, content) => {
  expect(read(content, 1)).toEqual([
    [1, A],
    [2, B],
  ]);
});

test.each([
  ["the line is not valid JSON", Buffer.from('{"c":')],
  ["the line is not valid UTF-8", Buffer.from('{"c":"\xff"}', "latin1")],
  ["the line is not a JSON object", Buffer.from("null")],
  ["the line is over the limit of 24 MiB", Buffer.alloc(25 * 1024 * 1024, "x")],
])("%s, and the rest is kept", (reason, bad) => {
  const content = Buffer.concat([Buffer.from(`${a}\n\n`), bad, Buffer.from(`\n${b}\n`)]);
  expect(read(content)).toEqual([
    [1, A],
    [3, reason],
    [4, B],
  ]);
});

test("a line that was torn at a pause is read once its rest comes, and a whole one is not read twice", () => {
  const stream = new RecordStream();
  const readOn = (text) => [...stream.push(Buffer.from(text)), ...stream.pause()];
  expect(readOn(a.slice(0, 5))).toEqual([]);
  expect(readOn(a.slice(5))).toMatchObject([{ line: 1, record: A }]);
  expect(readOn(`\n${b}\n`)).toMatchObject([{ line: 2, record: B }]);
});

describe("zstd", () => {
  const REPEATS = { text: "ab".repeat(100) };
  /** That record and a newline, in a compressed block with a checksum. */
  const CHECKED = Buffer.from("28b52ffd0458ad0000707b2274657874223a226162227d0a0100c328e7055dc61ac4", "hex");
  const SKIPPABLE = Buffer.from("502a4d1802000000ffff", "hex");

  test("frames give the same lines wherever they and the chunks are cut", () => {
    const text = `${JSON.stringify({ long: "x".repeat(200_000) })}\n${`${b}\n`.repeat(20)}`;
    const cutAndChunk = [
      fc.integer({ min: 1, max: text.length - 1 }),
      fc.integer({ min: 500, max: 300_000 }),
    ];
    fc.assert(
      fc.property(...cutAndChunk, (cut, chunkSize) => {
        const frames = [SKIPPABLE, zstdFrame(text.slice(0, cut)), zstdFrame(text.slice(cut)), CHECKED];
        expect(read(Buffer.concat(frames), chunkSize)).toEqual([...read(text), [22, REPEATS]]);
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  test("a last frame that is torn anywhere is ordinary", () => {
    for (let length = 0; length < CHECKED.length; length++)
      expect(read(Buffer.concat([zstdFrame(`${a}\n`), CHECKED.subarray(0, length)]), 1)).toEqual([[1, A]]);
  });

  test("damage that only the checksum shows is named, and the next frame is read", () => {
    const damaged = Buffer.from(CHECKED);
    damaged.write("z", damaged.indexOf("text"));
    expect(read(Buffer.concat([zstdFrame(`${a}\n`), damaged, zstdFrame(`${b}\n`)]))).toEqual([
      [1, A],
      [2, "the zstd data is damaged from here to the next frame"],
      [3, B],
    ]);
  });
});
