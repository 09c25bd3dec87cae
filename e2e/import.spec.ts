import { expect } from "@playwright/test";
import { DAY } from "@/lib/runtime/time";
import { codexLog, dshLog } from "@/test/session-files";
import { zstdFrame } from "@/test/zstd";
import { region, test } from "./fixtures";

test("a newcomer drops logs that are weeks old, and sees them charted", async ({ page, server, signIn }) => {
  const start = Date.now() - 45 * DAY;
  const dsh = dshLog("session-old", { start }).user("Read it").calls("read", { path: "a" });
  dsh.result("x".repeat(5000)).says("Done", { input: 4321 });
  const codex = codexLog("thread-old", { start }).user("Hello").says("Hi");
  const files = {
    "session.jsonl.zstd": [...zstdFrame(dsh.text())],
    "rollout.jsonl": [...Buffer.from(`${codex.text()}{broken\n`)],
    "notes.txt": [...Buffer.from("Not a log.\n")],
  };

  await signIn("admin");
  await expect(region(page, "See your own sessions now")).toBeVisible();
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of Object.entries(contents))
      transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });

  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Imported 2 sessions in 2 files");
  await expect(dialog).toContainText(`rollout.jsonl:${codex.records.length + 1}: the line is not valid JSON`);
  await expect(dialog).toContainText("notes.txt: this is not a session log");
  const { items } = await server.admin("GET /sessions", { query: { agent: "dsh" } });
  expect(items).toMatchObject([{ externalId: "session-old", weight: { tokens: 4321 } }]);

  await dialog.locator(`a[href$="${items[0].id}"]`).click();
  await expect(dialog).toBeHidden();
  await expect(region(page, "Weight").locator(".recharts-area").first()).toBeVisible();
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(
    region(page, "Weight per channel").getByRole("application").locator("circle").first(),
  ).toBeVisible();

  await page.getByRole("link", { name: "Connect" }).first().click();
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose files" }).click();
  await (await choosing).setFiles({ name: "again", mimeType: "text/plain", buffer: Buffer.from(dsh.text()) });
  await expect(dialog).toContainText("Imported 1 session in 1 file: 0 new events");
});
