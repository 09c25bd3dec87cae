import { createHash } from "node:crypto";
import { expect, test, vi } from "vitest";
import { digest } from "./hash";

test("a browser gives the digests that Node does", async () => {
  vi.resetModules();
  vi.doMock("node:crypto", () => ({ createHash, hash: undefined }));
  const inBrowser = await import("./hash");
  const texts = Array.from({ length: 20 }, (_, count) => "货运 🚢".repeat(count));
  expect(texts.map(inBrowser.digest)).toEqual(texts.map(digest));
});
