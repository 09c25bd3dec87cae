import { sha256 } from "@noble/hashes/sha2.js";

/** Stands in for `node:crypto` where the dashboard reads a dropped log. A browser's own digest is asynchronous. */
export function hash(_algorithm: "sha256", text: string, _encoding: "base64url"): string {
  const base64 = btoa(String.fromCharCode(...sha256(new TextEncoder().encode(text))));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replace("=", "");
}
