import { describe, expect, test } from "vitest";
import { REFUSAL } from "@/lib/contract/refusal";
import { type Plugging, plug, stageForFile } from "./plugged";
import { PROGRAMS } from "./programs";
import { eventually } from "./scene";

const stage = stageForFile();
const isSummaryRequest = ({ prompt }) => prompt?.tools.length === 0;
const OVERFLOW = {
  error: {
    message: "This model's maximum context length is 128000 tokens. However, you requested 130000 tokens.",
  },
};

async function startPi(plugging: Omit<Plugging, "variables"> = {}) {
  const pi = await plug(stage, { ...plugging, variables: PROGRAMS.pi.variables });
  const { baseUrl, apiKey, terminal } = pi;
  const sessionward = { baseUrl, apiKey, api: "openai-completions", models: [{ id: "fake-model" }] };
  terminal.write("~/.pi/agent/models.json", JSON.stringify({ providers: { sessionward } }));
  expect(await pi.run(`${pi.connected} sessionward connect pi`)).toMatchObject({ code: 0 });

  const say = (prompt: string, { compact = false } = {}) =>
    pi.run(`${PROGRAMS.pi.resume(terminal, "fake-model", compact ? { keep: 1 } : undefined)} '${prompt}'`);
  terminal.write("notes.txt", "A long story. ".repeat(400));
  expect(await say("Read notes.txt")).toMatchObject({ code: 0, output: "I have read it.\n\n" });
  const log = async () => (await pi.run("cat ~/.pi/agent/sessions/*/*.jsonl")).output;
  return { ...pi, say, log };
}

describe.each([
  { title: "on its own", upstream: undefined },
  { title: "behind the gateway", upstream: "chat" },
])("pi $title", ({ upstream }) => {
  test("asks before it compacts, once, and keeps its history when denied", async () => {
    const pi = await startPi({ upstream });

    const denied = await pi.deciding("deny", pi.say("Make room.", { compact: true }));
    expect(denied.decided).toMatchObject([{ state: "denied", trigger: "pressure", contextWindow: 128_000 }]);
    expect(denied.sent.filter(isSummaryRequest)).toEqual([]);
    expect(denied.output).toContain("Answered: Make room.");
    expect(denied.output).toContain("The compaction was denied, so the history is kept.");
    expect(await pi.log()).not.toContain('"type":"compaction"');

    const other = await startPi({ upstream, compaction: "ask" });
    const command = PROGRAMS.pi.resume(other.terminal, "fake-model");
    other.terminal.write(
      "~/.pi/agent/settings.json",
      JSON.stringify({ compaction: { keepRecentTokens: 1 } }),
    );
    stage.provider.failNext({ status: 400, body: OVERFLOW });
    const approved = await other.deciding("approve", other.run(`${command} 'Go on.'`));
    expect(approved).toMatchObject({ code: 0, output: expect.stringContaining("Answered: ") });
    expect(approved.decided).toMatchObject([
      { trigger: "error", error: { class: "context_overflow", status: 400 } },
    ]);
    expect(approved.decided[0].sentBefore.filter(isSummaryRequest)).toEqual([]);
    expect(approved.sent.some(isSummaryRequest)).toBe(true);
    expect(await other.log()).toContain('"type":"compaction"');
    expect(await other.compactions()).toHaveLength(1);
    expect(await other.sessions()).toMatchObject([{ status: "active", health: "ok" }]);
  });

  test("is one session under its own id, stopped by a quarantine until its release", async () => {
    const { admin } = stage.server;
    const pi = await startPi({ upstream });
    const [{ id, externalId, channel, weight }, ...others] = await pi.sessions();
    const params = { id };
    expect(others).toEqual([]);
    expect(await pi.log()).toContain(`"id":"${externalId}"`);
    expect(channel).toBe("coding");
    expect(weight.chars).toBeGreaterThan(5600);
    expect(weight.chars).toBeLessThan(5800);

    await admin("POST /sessions/:id/quarantine", { params, body: {} });
    const refused = await pi.say("Hello?", { compact: true });
    expect(refused).toMatchObject({ code: 1, sent: [], output: expect.stringContaining(REFUSAL.message) });
    expect((await admin("GET /sessions/:id", { params })).directives).toMatchObject([{ state: "verified" }]);

    await admin("POST /sessions/:id/release", { params, body: {} });
    expect(await pi.say("And now?")).toMatchObject({ code: 0, output: "Answered: And now?\n\n" });
    await eventually(async () =>
      expect(await admin("GET /sessions/:id", { params })).toMatchObject({
        health: "ok",
        directives: [{ state: "verified" }, { state: "verified" }],
      }),
    );
    expect(pi.terminal.outsideCalls).toEqual([]);
  });
});

test("with the server away pi answers but does not compact, and its next run reports what was missed", async () => {
  const pi = await startPi({ compaction: "auto" });
  await stage.server.restart(async () => {
    const ran = await pi.say("Make room.", { compact: true });
    expect(ran).toMatchObject({ code: 0, output: expect.stringContaining("Answered: Make room.") });
    expect(ran.output).toContain("Sessionward could not be asked");
    expect(ran.sent.filter(isSummaryRequest)).toEqual([]);
  });

  await pi.say("Thanks.");
  // Its own log then has nothing to add.
  expect(await pi.run(`${pi.connected} sessionward import ~/.pi/agent/sessions`)).toMatchObject({ code: 0 });
  const [{ id }] = await pi.sessions();
  const { items } = await stage.server.admin("GET /sessions/:id/messages", { params: { id } });
  const asked = items.filter(({ role }) => role === "user").map(({ text }) => text);
  expect(asked.sort()).toEqual(["Make room.", "Read notes.txt", "Thanks."]);
});
