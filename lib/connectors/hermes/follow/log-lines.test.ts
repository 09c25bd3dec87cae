import { afterEach, expect, test, vi } from "vitest";
import { instantOf } from "./log-clock";
import { understand } from "./log-lines";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["summary=HTTP 400: Content Exists Risk", 400, "Content Exists Risk"],
  ["summary=HTTP 400: Error code: 400", 400, ""],
  ["summary=HTTP 502 — Bad gateway — Ray 1", 502, "Bad gateway — Ray 1"],
  ["summary=Connection error.", undefined, "Connection error."],
  ["error=Error code: 429 - {'error': 'summary=x'}", 429, "{'error': 'summary=x'}"],
])("a failure's %s", (tail, status, body) => {
  expect(
    understand(`API call failed (attempt 1/3) error_type=E provider=unknown model=a/b:c ${tail}`),
  ).toEqual({
    kind: "failed",
    route: { provider: undefined, model: "a/b:c" },
    error: { status, body },
  });
});

test("an accepted call has its usage, if the provider gave one", () => {
  const call = (figures: string) => understand(`API call #3: model=m provider=p ${figures}`);
  expect(call("in=52922 out=100 total=53022 latency=3.8s cache=51712/52922 (98%)").usage).toEqual({
    inputTokens: 52_922,
    outputTokens: 100,
    cachedTokens: 51_712,
  });
  expect(call("in=? out=? total=? latency=1.0s usage=unavailable")).toMatchObject({
    kind: "accepted",
    usage: undefined,
  });
});

test("a user's message is taken from its preview only if that is all of it", () => {
  const turn = (message: string) =>
    understand(`conversation turn: session=s model=m history=0 msg=${message}`);
  expect(turn(String.raw`'it\'s "due"' origin=x`)).toMatchObject({ session: "s", text: `it's "due"` });
  expect(turn(`'${"x".repeat(80)}...'`)).toMatchObject({ chars: 83, text: undefined });
});

test("the hour that comes twice is told apart by what came before", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  const read = (previous: string) => new Date(instantOf("2026-10-25T02:10:00.000", Date.parse(previous), 0));
  expect(read("2026-10-25T00:05Z")).toEqual(new Date("2026-10-25T00:10Z"));
  expect(read("2026-10-25T00:55Z")).toEqual(new Date("2026-10-25T01:10Z"));
});
