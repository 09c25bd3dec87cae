import { describe, expect, test } from "vitest";
import { FIVE_FILES } from "@/lib/demo/text/five-files";
import { CONTENT_RISK } from "@/test/reporter";
import { serverForFile } from "@/test/server";
import { LOGS } from "@/test/session-files";
import { readLog } from "@/test/session-files/reading";

const server = serverForFile();

/** How each agent reads a file. */
const READS = {
  dsh: (path: string) => ["read", { file_path: path }],
  pi: (path: string) => ["read", { path }],
  codex: (path: string) => ["exec_command", { cmd: `cat ${path}` }],
  "claude-code": (path: string) => ["Read", { file_path: path }],
};

describe.each(Object.entries(LOGS))("%s", (agent, open) => {
  async function diagnose(log) {
    const events = readLog(log.records).events.map((event) => ({ ...event, agent }));
    await server.admin("POST /events", { query: { backfill: true }, body: { events } });
    const { items } = await server.admin("GET /sessions", { query: { externalId: log.id } });
    return server.admin("GET /sessions/:id", { params: { id: items[0].id } });
  }

  test("a refusal keeps the weight, and points at what came since the last accepted call", async () => {
    const log = open().user("Search").calls("search", {}, { input: 33_000 }).result("x".repeat(500));
    expect(await diagnose(log.fails(400, JSON.stringify(CONTENT_RISK.body)))).toMatchObject({
      health: "poisoned",
      weight: { chars: 508, tokens: 33_000 },
      suspects: { count: 2, chars: 502 },
    });
  });

  test("reading the same files after each compaction is a loop", async () => {
    const log = open().user("Fix the rounding");
    for (let round = 0; round < 5; round++) {
      for (const [path, source] of FIVE_FILES) log.calls(...READS[agent](path)).result(source);
      log.compacts("The billing modules were read.");
    }
    expect((await diagnose(log)).health).toBe("looping");
  });
});
