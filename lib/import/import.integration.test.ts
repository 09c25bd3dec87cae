import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { PACKAGE_ROOT } from "@/lib/paths";
import { CONTENT_RISK } from "@/test/reporter";
import { ADMIN_KEY, serverForFile } from "@/test/server";
import { claudeLog, codexLog, dshLog, piLog } from "@/test/session-files";
import { zstdFrame } from "@/test/zstd";
import { DiskImport } from "./disk/disk-import";
import { findFiles } from "./disk/find";
import { checkSender } from "./sender";
import { describeProblem, Tally } from "./tally";

const server = serverForFile();
let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "sessionward-import-"));
  return () => rmSync(home, { recursive: true });
});

function write(name, content) {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
const chat = (log) => log.user("Where is it?").says("In port.", { input: 1234 });
const refused = (log) => log.user("And this?").fails(CONTENT_RISK.status, JSON.stringify(CONTENT_RISK.body));
const sessionOf = async ({ id }) =>
  (await server.admin("GET /sessions", { query: { externalId: id } })).items[0];

describe("the command", () => {
  function start(...words) {
    const env = { HOME: home, SESSIONWARD_URL: server.url, SESSIONWARD_KEY: ADMIN_KEY };
    const child = spawn(process.execPath, ["--import", "tsx", "lib/cli/main.ts", "import", ...words], {
      cwd: PACKAGE_ROOT,
      env,
    });
    onTestFinished(() => void child.kill());
    const printed = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (printed[stream] += text));
    return { child, printed, ended: once(child, "close").then(([code]) => ({ code, ...printed })) };
  }

  test("with no path it finds the four agents' logs, and a second run adds nothing", async () => {
    const logs = { dsh: dshLog(), pi: piLog(), codex: codexLog(), "claude-code": claudeLog() };
    write(".dsh/sessions/w/s/session.v2.jsonl.zstd", zstdFrame(chat(logs.dsh).text()));
    write(".dsh/sessions/w/s/session.jsonl", chat(dshLog("older-generation")).text());
    write(".pi/agent/sessions/w/any-name", chat(logs.pi).text());
    write(".codex/sessions/2026/rollout.jsonl", chat(logs.codex).text());
    write(".claude/projects/w/s.jsonl", chat(logs["claude-code"]).text());
    write(".claude/projects/w/history.jsonl", '{"display":"hi"}\n');
    write(".claude/projects/w/MEMORY.md", "# Notes\n");
    symlinkSync(join(home, ".claude"), join(home, ".claude/projects/circle"));

    const first = await start().ended;
    expect(first.code).toBe(0);
    expect(first.stdout).toMatch(/^Imported 4 sessions in 4 files: [1-9]\d* new events\.\n/);
    expect(first.stdout).toContain(`Open ${server.url}/sessions\n`);
    for (const [agent, log] of Object.entries(logs))
      expect(await sessionOf(log)).toMatchObject({ agent, messageCount: 2, weight: { tokens: 1234 } });
    expect((await start(home).ended).stdout).toContain("4 sessions in 4 files: 0 new events");
  });

  test("what is unreadable is named by file and line, and the rest is kept", async () => {
    const log = piLog().user("Before the century").user("Kept");
    log.records[1].timestamp = "1999-01-01T00:00:00Z";
    const path = write("pi.jsonl", log.text().replace("\n", "\n{broken\n"));
    const { code, stderr } = await start(path, "--agent", "desk").ended;
    expect(code).toBe(2);
    expect(stderr).toContain(`${path}:2: the line is not valid JSON\n`);
    expect(stderr).toContain(`${path}:3: its time is not a date`);
    expect(await sessionOf(log)).toMatchObject({ agent: "desk", messageCount: 1 });
  });

  test("a named file that is no log fails", async () => {
    const { code, stderr } = await start(write("notes.txt", "Hello\n")).ended;
    expect(code).toBe(1);
    expect(stderr).toContain("notes.txt: this is not a session log of dsh, pi, Codex or Claude Code");
  });

  test("--watch takes a new file, and stops when asked", async () => {
    const { child, printed, ended } = start(home, "--watch");
    await expect.poll(() => printed.stdout, { timeout: 40_000 }).toContain("Watching");
    const log = chat(piLog());
    write("new.jsonl", log.text());
    await expect.poll(() => sessionOf(log), { timeout: 40_000 }).toMatchObject({ messageCount: 2 });
    child.kill("SIGINT");
    expect((await ended).code).toBe(0);
  });
});

test("an agent key imports as its own agent, and other keys are refused before anything is read", async () => {
  const { api } = await server.key("agent", "desk");
  expect((await checkSender(api, undefined, {}))({ name: "pi" })).toBeUndefined();
  await expect(checkSender(api, "another", {})).rejects.toThrow('bound to the agent "desk"');
  await expect(checkSender((await server.key("operator")).api, undefined, {})).rejects.toThrow(
    "role is operator",
  );
});

describe("watching", () => {
  const quarantineOnPoison = () =>
    server.admin("PUT /policies/:channel", {
      params: { channel: "coding" },
      body: { onPoison: "quarantine" },
    });

  async function watch(agent = undefined) {
    const problems = [];
    const tally = new Tally(0, {
      onProblem: (problem) => problems.push(describeProblem(problem)),
      onProgress() {},
    });
    const { api } = await server.key("agent");
    const disk = new DiskImport([home], { api, tally, agentFor: () => agent });
    await disk.importHistory(await findFiles([home]), true);
    return { disk, tally, problems };
  }

  test.each([
    ["plain", Buffer.from],
    ["zstd", zstdFrame],
  ])(
    "history triggers no policy, and what is appended to a %s log does, though it comes torn",
    async (_, encode) => {
      await quarantineOnPoison();
      const log = refused(chat(dshLog(undefined, { start: Date.now() - 60_000 })));
      const path = write("log", encode(`${log.text()}{broken\n`));
      const { disk, tally, problems } = await watch();
      expect(await sessionOf(log)).toMatchObject({ health: "poisoned", status: "active" });

      log.records.length = 0;
      const more = encode(refused(chat(log)).text());
      for (const part of [more.subarray(0, 40), more.subarray(40)]) {
        appendFileSync(path, part);
        await disk.catchUp();
      }
      expect(await sessionOf(log)).toMatchObject({ messageCount: 6, status: "quarantined" });
      expect(tally.duplicates).toBe(0);
      expect(problems).toHaveLength(1);
    },
  );

  test.each([
    ["truncated", (path, log) => writeFileSync(path, log.text())],
    ["written anew, and longer", (path, log) => writeFileSync(path, log.text() + "\n".repeat(9000))],
    ["replaced", (path, log) => renameSync(write("next", log.text()), path)],
  ])("a file that is %s is read from the top", async (_, change) => {
    const path = write("log", chat(chat(piLog())).text());
    const { disk, problems } = await watch();
    const next = chat(piLog());
    change(path, next);
    await disk.catchUp();
    expect(await sessionOf(next)).toMatchObject({ messageCount: 2 });
    expect(problems).toEqual([]);
  });

  test("an event that the server rejects is named by its line", async () => {
    const path = write("pi.jsonl", piLog().user("Hello").text());
    expect((await watch("not-this-key's")).problems).toEqual([
      expect.stringContaining(`${path}:2: the server rejected this message: agent: `),
    ]);
  });

  test("old history that is copied in triggers no policy, even when it comes in parts, and a new log does", async () => {
    await quarantineOnPoison();
    write("rewritten", chat(piLog()).text());
    const { disk } = await watch();
    const [copied, rewritten] = [refused(chat(codexLog())), refused(chat(piLog()))];
    const fresh = refused(chat(piLog(undefined, { start: Date.now() - 60_000 })));
    const copy = write("copied", copied.text().slice(0, 600));
    write("rewritten", rewritten.text());
    write("fresh", fresh.text());
    await disk.catchUp();
    appendFileSync(copy, copied.text().slice(600));
    await disk.catchUp();
    for (const log of [copied, rewritten])
      expect(await sessionOf(log)).toMatchObject({ health: "poisoned", status: "active" });
    expect(await sessionOf(fresh)).toMatchObject({ status: "quarantined" });
  });

  test.each([
    ["pi", piLog, (id) => `2026-01-02T03-04-05-678Z_${id}.jsonl`],
    ["Codex", codexLog, (id) => `rollout-2026-01-02T03-04-05-${id}.jsonl`],
    ["dsh", dshLog, (id) => `${id}/session.jsonl`],
  ])("a %s log with an unreadable header is kept, under the id in its path", async (_, open, nameFor) => {
    const log = chat(open());
    const path = write(nameFor(log.id), log.text().slice(5));
    expect((await watch()).problems).toEqual([
      `${path}:1: the line is not valid JSON. With no header, the session is named "${log.id}"`,
    ]);
    expect(await sessionOf(log)).toMatchObject({ messageCount: 2, weight: { tokens: 1234 } });
  });

  test("renamed logs with unreadable headers stay apart", async () => {
    for (const folder of ["a", "b"]) write(`${folder}/log.jsonl`, piLog().user(folder).text().slice(5));
    expect((await watch()).tally.sessions.size).toBe(2);
  });

  test("a damaged log in a folder is not passed over quietly", async () => {
    const path = write("pi.jsonl", piLog().text().slice(5));
    expect((await watch()).problems).toEqual([
      expect.stringContaining(`${path}:1: the line is not valid JSON`),
    ]);
  });
});
