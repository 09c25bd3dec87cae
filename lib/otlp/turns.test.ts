import { expect, test } from "vitest";
import { Turns } from "./turns";

test("work takes turns, a failure passes its turn on, and what cannot wait is told to retry", async () => {
  const turns = new Turns(1, 1);
  let fail = (_: Error) => {};
  let started = false;
  const first = turns.take(() => new Promise((_, reject) => (fail = reject)));
  const second = turns.take(async () => (started = true));
  await expect(turns.take(async () => {})).rejects.toMatchObject({ status: 429, retryAfterSeconds: 1 });
  expect(started).toBe(false);

  fail(new Error("lost"));
  await expect(first).rejects.toThrow("lost");
  expect(await second).toBe(true);
  expect(await turns.take(async () => "again")).toBe("again");
});
