import { hash as nodeHash } from "node:crypto";
import { expect, test } from "vitest";
import { hash } from "./browser-crypto";

test("a browser gives the digests that Node does, so that both give the same event ids", () => {
  for (const text of [
    "",
    "货运 🚢",
    "half \ud83d",
    ...Array.from({ length: 20 }, (_, n) => "x".repeat(n * 7)),
  ])
    expect(hash("sha256", text, "base64url")).toBe(nodeHash("sha256", text, "base64url"));
});
