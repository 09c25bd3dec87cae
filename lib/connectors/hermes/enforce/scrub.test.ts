import { expect, onTestFinished, test } from "vitest";
import { HermesHome } from "@/test/hermes";
import { checkIntegrity, filesWith } from "@/test/hermes-enforced";
import { proseOf } from "@/test/prose";
import { scrubFile, truncateLog } from "./scrub";
import { Writer } from "./writer";

test("an index keeps no word of a deleted row, however its segments lie", { timeout: 60_000 }, () => {
  const home = new HermesHome();
  const store = new Writer(home.dir);
  onTestFinished(() => store.close());
  const session = home.session().user("A word to keep");
  for (let round = 0; round < 12; round++) {
    const chatter = (most: number) => {
      for (let count = 0; count < (round * 7) % most; count++) session.user(`Hello ${count}`);
    };
    chatter(19);
    const id = session.add("user", `${proseOf(4, 20_000)} qzxjvksecretword`);
    chatter(23);
    store.run("DELETE FROM messages WHERE id = ?", id);
    chatter(17);
    scrubFile(store);
    truncateLog(store);
    expect(filesWith(home, "jvksecretword")).toEqual([]);
  }
  expect(home.search("keep")).toHaveLength(1);
  expect(checkIntegrity(home)).toEqual([]);
});
