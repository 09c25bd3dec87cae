import { expect, test } from "vitest";
import { parse } from "yaml";
import { withPlugin } from "./dsh-patch";

const PLUGIN = '/home/a "b"/#c: d/sessionward/index.js';
const OURS = { insert: [{ id: "sessionward", name: PLUGIN }] };
const read = (text: string) => parse(text.replace("\uFEFF", ""), { logLevel: "silent" });

test.each([
  ["no text", ""],
  ["only a comment", "# mine"],
  ["an empty document", "---\n"],
  ["an empty list", "# mine\n[]\n"],
  ["JSON", '[{"id":"tool-web","disabled":true}]'],
  ["no last newline", "- id: tool-web\n  disabled: true # offline"],
  ["indentation and CRLF", "  - id: tool-web\r\n    disabled: true\r\n\r\n# the end\r\n"],
  ["a byte-order mark", "\uFEFF- id: tool-web\n  disabled: true\n"],
  ["markers", "---\n- id: tool-web\n  disabled: true\n...\n"],
  ["a script tag", "- id: logs\n  config:\n    root: !!js dshHomePath('logs')\n"],
  ["a block of text", "- id: persona\n  config:\n    text: |\n      Be brief.\n\n      - id: sessionward\n"],
  ["another plugin", "- insert:\n    - id: mine\n      name: ./mine.js\n"],
])("a patch list with %s gains the row once, and keeps the rest", (_, text) => {
  const edited = withPlugin(text, PLUGIN);
  expect(read(edited)).toHaveLength((read(text)?.length ?? 0) + 1);
  expect(read(edited)).toEqual(expect.arrayContaining([OURS, ...(read(text) ?? [])]));
  expect(
    edited.replace(/(?:\r?\n)? *- \{ "insert.*\r?\n|\{ "insert.*\] \}(?:, )?/, "").replace(/\s/g, ""),
  ).toBe(text.replace(/\s/g, ""));
  expect(withPlugin(edited, PLUGIN)).toBe(edited);
});

test("the row follows a home that has moved", () => {
  const moved = "- insert:\n    - id: sessionward # ours\n      name: /old/index.js\n";
  expect(withPlugin(moved, "/new/index.js")).toBe(moved.replace("/old/index.js", '"/new/index.js"'));
});

test.each([
  ["- id: [", /not valid YAML/],
  ["- a\n---\n- b\n", /not valid YAML/],
  ["id: tool-web\n", /not a list/],
])("%j is refused", (text, why) => {
  expect(() => withPlugin(text, PLUGIN)).toThrow(why);
});
