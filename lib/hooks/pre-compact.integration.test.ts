import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { newAsker } from "@/test/askers";
import { CLI } from "@/test/built";
import { serverForFile } from "@/test/server";
import { claudeLog, codexLog } from "@/test/session-files";
import { latestCallIn } from "./transcript";

const server = serverForFile();
const folder = mkdtempSync(join(tmpdir(), "sessionward-hook-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, text: string) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

function hook(input: object | string | null, env: object, ...args: string[]) {
  const running = promisify(execFile)(process.execPath, [CLI, "hook", "pre-compact", ...args], { env });
  const { child } = running;
  if (input !== null) child.stdin.end(typeof input === "string" ? input : JSON.stringify(input));
  const ended = running
    .catch((error) => error)
    .then(({ stdout, stderr }) => ({ code: child.exitCode, stdout, stderr }));
  return Object.assign(ended, { child });
}

const fromCodex = (fields = {}) => ({ session_id: "root", turn_id: "1", trigger: "auto", ...fields });
const fromClaude = (fields = {}) => ({
  session_id: "root",
  custom_instructions: null,
  trigger: "auto",
  ...fields,
});
const LET_THROUGH = { code: 0, stdout: "", stderr: "" };
const codexVeto = (why: string) => ({
  code: 0,
  stdout: expect.stringMatching(new RegExp(`^\\{"continue":false,"stopReason":".*${why}.*"\\}\n$`)),
  stderr: "",
});
const claudeVeto = (why: string) => ({ code: 2, stdout: "", stderr: expect.stringContaining(why) });
const roomy = () => saved("roomy.jsonl", codexLog().user("Hi.").says("Hello.", { input: 900 }).text());

test("Codex's subagent asks under its own thread, with its log's figures, and a denial is a veto", async () => {
  const agent = await newAsker(server);
  const running = hook(fromCodex({ agent_id: "child", transcript_path: roomy() }), agent.variables);
  expect(await agent.decide("deny")).toMatchObject({
    session: { externalId: "child", channel: "coding" },
    trigger: "pressure",
    tokens: 900,
    contextWindow: expect.any(Number),
  });
  expect(await running).toEqual(codexVeto("was denied"));
});

test("Claude Code's subagent asks with the error in its own log, and an approval prints nothing", async () => {
  const agent = await newAsker(server);
  const log = claudeLog("root")
    .user("Hi.")
    .says("Hello.", { input: 5000, cached: 4000 })
    .user("Look.")
    .fails(400, "");
  saved("root/subagents/agent-a1.jsonl", log.text());
  const input = fromClaude({ agent_id: "a1", transcript_path: join(folder, "root.jsonl") });
  const running = hook(input, agent.variables);
  expect(await agent.decide("approve")).toMatchObject({
    session: { externalId: "root:a1" },
    trigger: "error",
    tokens: 5000,
    error: { status: 400, class: "unknown" },
  });
  expect(await running).toEqual(LET_THROUGH);
});

test("a manual compaction passes at once, with no log to read", async () => {
  const agent = await newAsker(server);
  expect(await hook(fromClaude({ trigger: "manual" }), agent.variables)).toEqual(LET_THROUGH);
  expect(await agent.compactions()).toMatchObject([{ trigger: "manual", state: "approved" }]);
});

test("it vetoes when it is stopped or its time is up, and a late approval holds for the next try", async () => {
  const agent = await newAsker(server);
  const input = fromCodex({ transcript_path: roomy() });
  const running = hook(input, agent.variables);
  await expect.poll(agent.pending, { timeout: 30_000 }).toHaveLength(1);
  running.child.kill("SIGTERM");
  expect(await running).toEqual(codexVeto("was stopped"));
  expect(await hook(input, agent.variables, "--wait", "1")).toEqual(codexVeto("No decision came in time"));

  await agent.decide("approve");
  expect(await hook(input, agent.variables)).toEqual(LET_THROUGH);
});

test("every fault is a veto that names its cause", async () => {
  const { variables } = await newAsker(server);
  expect(await hook(fromCodex(), { SESSIONWARD_URL: server.url })).toEqual(codexVeto("Set SESSIONWARD_KEY"));
  expect(await hook(fromClaude(), { ...variables, SESSIONWARD_KEY: "wrong" })).toEqual(
    claudeVeto("could not be asked"),
  );
  expect(await hook(fromCodex({ session_id: 7 }), variables)).toEqual(codexVeto("no session_id"));
  expect(await hook(fromCodex(), variables, "--wait", "soon")).toEqual(codexVeto("--wait"));
  expect(await hook("{", variables)).toEqual(claudeVeto("not a JSON object"));
  expect(await hook(null, variables)).toEqual(claudeVeto("input did not end"));
});

test("the latest call is found at the end of a long log with a mark, CRLF and a torn line", async () => {
  const log = codexLog().user("Hi.").says("Hello.", { input: 100 });
  for (let turn = 0; turn < 9; turn++) log.user("x".repeat(1_000_000)).says("Yes.", { input: 200 });
  const text = log.user("Last.").says("Done.", { input: 777 }).text().replaceAll("\n", "\r\n");
  expect(await latestCallIn(saved("long.jsonl", `\uFEFF${text}{"type":`), "codex")).toMatchObject({
    tokens: 777,
  });
});
