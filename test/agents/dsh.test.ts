import { describe, expect, test } from "vitest";
import { REFUSAL } from "@/lib/contract/refusal";
import type { Reply } from "@/lib/demo/provider";
import { type Plugging, plug, stageForFile } from "./plugged";
import { DSH, type DshSetup } from "./programs";
import { eventually } from "./scene";

const stage = stageForFile();
const LONG_RESULT = `${"A line of the report.\n".repeat(600)}The middle of it.\n${"A line of the report.\n".repeat(600)}`;
const PLAIN_LOG = {
  id: "session-persistence-jsonl",
  config: { root: "logs", compression: "none" },
};
const NO_TITLES = { id: "session-title-llm", disabled: true };
const PRESSED = { id: "compaction-basic", config: { thresholdRatio: 0.012, retainTokens: 10 } };
const isSummaryRequest = ({ body }) => body.includes("You are now acting as a compaction engine");

/** The model reads the report, and `meanwhile` runs before the call that carries it. */
async function startDsh(
  { adapter = "custom", patches = [], ...plugging }: Omit<Plugging, "variables"> & Partial<DshSetup>,
  meanwhile: () => unknown = () => {},
) {
  stage.provider.options.answer = async ({ turns }): Promise<Reply | string> => {
    if (
      turns.some(({ role }) => role === "assistant") ||
      JSON.stringify(turns).includes("<compacted-summary>")
    )
      return "I have read it.";
    await meanwhile();
    return { toolCalls: DSH.read("report.txt") };
  };
  const dsh = await plug(stage, { ...plugging, variables: DSH.variables });
  const { baseUrl, apiKey, terminal } = dsh;
  const command = DSH.setUp(terminal, { baseUrl, adapter, patches: [PLAIN_LOG, NO_TITLES, ...patches] });
  terminal.write("report.txt", LONG_RESULT);
  return {
    ...dsh,
    /** Starts the web profile, and gives a way to call its API. */
    async serve() {
      const web = command.replace("headless", "web");
      void dsh.run(`DEEPSEEK_API_KEY=${apiKey} ${web} --no-open --port 0 > ~/web.log 2>&1`);
      const url = await eventually(async () => {
        const { output } = await dsh.run("cat ~/web.log");
        expect(output).toMatch(/dsh web: http/);
        return /http:\S+/.exec(output)[0];
      });
      return async (method: string, payload: object) => {
        const body = JSON.stringify({ type: "client-request", rpcId: "1", method, payload });
        const headers = { "content-type": "application/json" };
        const reply = await fetch(new URL(`/api/${method}`, url), { method: "POST", headers, body });
        return (await reply.json()).result;
      };
    },
    install: async () =>
      expect(await dsh.run(`${dsh.connected} sessionward connect dsh`)).toMatchObject({ code: 0 }),
    read: () => dsh.run(`DEEPSEEK_API_KEY=${apiKey} ${command} 'Read the report.'`),
    log: async () => (await dsh.run("cat logs/*/*/session.jsonl")).output,
  };
}

const emptyRefusal = () => stage.provider.failNext({ status: 400, body: "" });

test("without the plugin, an empty 400 makes dsh prune and summarise", async () => {
  const dsh = await startDsh({}, emptyRefusal);
  expect((await dsh.read()).sent.some(isSummaryRequest)).toBe(true);
  expect(await dsh.log()).toContain('"compaction/prune"');
});

describe.each([
  { title: "on its own", upstream: undefined },
  { title: "behind the gateway", upstream: "chat" },
])("dsh $title", ({ upstream }) => {
  test("meets an empty 400, asks, is denied, and prunes nothing", async () => {
    const dsh = await startDsh({ upstream }, emptyRefusal);
    await dsh.install();
    const { code, output, sent, decided } = await dsh.deciding("deny", dsh.read());

    expect(decided).toMatchObject([
      {
        state: "denied",
        trigger: "error",
        error: { class: "unknown", status: 400 },
        contextWindow: 1_048_576,
        recommendation: { decision: "deny" },
      },
    ]);
    expect(decided[0].tokens / 1_048_576).toBeLessThan(0.04);
    expect(decided[0].atStake.chars).toBeGreaterThan(LONG_RESULT.length);
    expect(sent.map(({ status }) => status)).toEqual([200, 400]);
    expect(code).toBe(1);
    expect(output).toContain("The compaction was denied, so the history is kept.");
    const log = await dsh.log();
    expect(log).toContain("The middle of it.");
    expect(log).not.toContain('"compaction/');
    expect(await dsh.sessions()).toMatchObject([{ externalId: JSON.parse(log.split("\n")[0]).id }]);
    expect(dsh.terminal.outsideCalls).toEqual([]);
  });

  test("prunes and summarises on one approval, and goes on", async () => {
    const dsh = await startDsh({ upstream }, emptyRefusal);
    await dsh.install();
    const { code, sent, decided } = await dsh.deciding("approve", dsh.read());

    expect(decided).toMatchObject([{ state: "approved", snapshotId: expect.any(String) }]);
    expect(code).toBe(0);
    expect(sent.filter(isSummaryRequest)).toHaveLength(1);
    expect(await dsh.log()).toContain('"compaction/summary"');
    expect(await dsh.compactions()).toHaveLength(1);
    const [session, ...others] = await dsh.sessions();
    expect(others).toEqual([]);
    expect(session.weight.chars).toBeLessThan(LONG_RESULT.length / 2);
    if (!upstream)
      expect(sent.map(({ headers }) => headers["x-session-id"])).toEqual(Array(4).fill(session.externalId));
  });

  test.each(["native", "custom"] as const)("is stopped in mid-task by a quarantine (%s)", async (adapter) => {
    const { admin } = stage.server;
    const dsh = await startDsh({ upstream, adapter }, async () => {
      const params = await eventually(async () => ({ id: (await dsh.sessions())[0].id }));
      await admin("POST /sessions/:id/quarantine", { params, body: {} });
      await eventually(async () =>
        expect((await admin("GET /sessions/:id", { params })).directives).toMatchObject([
          { state: "applied" },
        ]),
      );
    });
    await dsh.install();
    const { code, output, sent } = await dsh.read();
    expect({ code, output }).toEqual({ code: 1, output: expect.stringContaining(REFUSAL.message) });
    expect(sent).toHaveLength(1);
    const [{ id }] = await dsh.sessions();
    expect((await admin("GET /sessions/:id", { params: { id } })).directives).toMatchObject([
      { state: "verified" },
    ]);
  });
});

test("under pressure dsh asks before it prunes, and a denial lets the task go on", async () => {
  const dsh = await startDsh({ patches: [PRESSED] });
  await dsh.install();
  const { code, decided } = await dsh.deciding("deny", dsh.read());
  expect(decided).toMatchObject([{ trigger: "pressure", error: null }]);
  expect(code).toBe(0);
  expect(await dsh.log()).not.toContain('"compaction/');
});

test("with the server away dsh finishes its task, and prunes nothing", async () => {
  const dsh = await startDsh({ patches: [PRESSED], compaction: "auto" });
  await dsh.install();
  await stage.server.restart(async () => {
    expect(await dsh.read()).toMatchObject({
      code: 0,
      output: expect.stringContaining("could not be asked"),
    });
  });
  expect(await dsh.log()).not.toContain('"compaction/');
});

test("a project's .env does not redirect the plugin", async () => {
  const dsh = await startDsh({});
  await dsh.install();
  dsh.terminal.write(".env", `SESSIONWARD_URL=${stage.provider.url}\n`);
  expect(await dsh.read()).toMatchObject({ code: 0 });
  expect(await dsh.sessions()).toHaveLength(1);
});

test("the web profile, which compacts per preset, asks for an overflow and for /compact", async () => {
  const dsh = await startDsh({}, emptyRefusal);
  await dsh.install();
  const call = await dsh.serve();
  const { sessionId } = (await call("session.create", {})).value;
  await call("session.prompt", {
    sessionId,
    mode: "queue",
    content: [{ type: "text", text: "Read the report." }],
  });
  const ended = eventually(async () => expect(await dsh.log()).toContain('"turn/end"')).then(() => ({}));
  expect((await dsh.deciding("deny", ended)).decided).toMatchObject([{ trigger: "error" }]);

  const compact = () =>
    call("commands/execute", { args: { agentId: sessionId, line: "/compact", images: [] } });
  await stage.server.restart(async () =>
    expect(JSON.stringify(await compact())).toContain("could not be asked"),
  );
  expect(await dsh.log()).not.toContain('"compaction/');

  expect(JSON.stringify(await compact())).toContain("Compacted");
  expect(await dsh.compactions()).toMatchObject([
    { trigger: "manual", state: "approved" },
    { state: "denied" },
  ]);
});
