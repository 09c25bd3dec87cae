import { type ApiClient, createApiClient } from "@/lib/contract/client";

export const DEFAULT_URL = "http://127.0.0.1:4400";

/** The server that `SESSIONWARD_URL` names, called with `SESSIONWARD_KEY`. */
export function connectToServer(): { api: ApiClient; url: string; key: string } {
  const url = process.env.SESSIONWARD_URL?.trim() || DEFAULT_URL;
  const key = process.env.SESSIONWARD_KEY?.trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new Error("SESSIONWARD_URL must start with http:// or https://.");
  if (!key) throw new Error("Set SESSIONWARD_KEY to a key. The dashboard's Connect page makes one.");
  return { api: createApiClient(url, { authorization: `Bearer ${key}` }), url, key };
}
