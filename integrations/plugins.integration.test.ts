import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { REFUSAL } from "@/lib/contract/refusal";
import { startFakeProvider } from "@/lib/demo/provider";
import { newAsker } from "@/test/askers";
import { serverForFile } from "@/test/server";
import { dshLog, piLog } from "@/test/session-files";
import { apply } from "./dsh";
import sessionward from "./pi";

// The hosts here are stand-ins. `npm run test:agents` runs the same plugins in the real programs.

const server = serverForFile();
const POLL = { timeout: 30_000 };
let agent: Awaited<ReturnType<typeof newAsker>>;
beforeEach(async () => {
  agent = await newAsker(server);
  for (const [name, value] of Object.entries(agent.variables)) vi.stubEnv(name, value);
  vi.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(() => void vi.unstubAllEnvs());

/** Orders it, and waits for the plugin's ack. */
async function order(kind: "quarantine" | "release") {
  await expect.poll(agent.sessions, POLL).toHaveLength(1);
  const params = { id: (await agent.sessions())[0].id };
  const { directive } = await server.admin(`POST /sessions/:id/${kind}`, { params, body: {} });
  const read = async () =>
    (await server.admin("GET /sessions/:id", { params })).directives.find(({ id }) => id === directive.id);
  await expect.poll(read, POLL).toMatchObject({ state: "applied", enforcer: "plugin" });
  return read;
}

describe("pi", () => {
  function startPi(log = piLog("chat").user("Hi.").says("Hello.", { input: 900 })) {
    const handlers = new Map();
    const context = {
      model: { contextWindow: 100_000 },
      abort: vi.fn(),
      sessionManager: {
        getSessionId: () => log.id,
        getHeader: () => log.records[0],
        getEntries: () => log.records.slice(1),
      },
    };
    sessionward({ on: (name, handler) => handlers.set(name, handler) });
    const emit = (name: string, event = {}) => handlers.get(name)(event, context);
    onTestFinished(() => emit("session_shutdown"));
    emit("session_start");
    const compact = (reason: string, tokensBefore = 1000) =>
      emit("session_before_compact", { reason, preparation: { tokensBefore } });
    return { log, context, emit, compact };
  }

  test("a resumed log is old history, is counted once, and can only be quarantined and released", async () => {
    await server.admin("PUT /policies/:channel", {
      params: { channel: "coding" },
      body: { onPoison: "quarantine" },
    });
    const log = piLog("chat").user("Hi.").says("Hello.", { input: 900 }).user("News?");
    log.fails(400, '{"error":{"message":"Content Exists Risk"}}');
    await startPi(log).emit("session_shutdown");
    await startPi(log).emit("session_shutdown");

    const [session] = await agent.sessions();
    expect(session).toMatchObject({
      externalId: "chat",
      health: "poisoned",
      weight: { chars: 14, tokens: 900 },
    });
    expect(session.status).toBe("active");
    const read = async () =>
      (await server.admin("GET /sessions/:id", { params: { id: session.id } })).enforcers;
    startPi(log);
    await expect.poll(read, POLL).toMatchObject([{ name: "plugin", can: ["quarantine", "release"] }]);
  });

  test("each trigger is put with its evidence", async () => {
    const { log, compact } = startPi();
    expect(await compact("manual")).toBeUndefined();
    expect(await compact("overflow", 101_000)).toBeUndefined();
    log.user("Look.").fails(400, "");
    const answer = compact("overflow");
    await agent.decide("deny");
    expect(await answer).toEqual({ cancel: true });
    expect(await agent.compactions()).toMatchObject([
      { trigger: "error", tokens: 1000, contextWindow: 100_000, error: { status: 400, class: "unknown" } },
      { trigger: "pressure", tokens: 101_000, error: null },
      { trigger: "manual" },
    ]);
  });

  test("a quarantine stops calls and summaries, and a call that was under way does not fail it", async () => {
    const { log, context, emit, compact } = startPi();
    const logNow = (message: object) => {
      log.add("message", { timestamp: new Date(Date.now() + 1000).toISOString(), message });
      emit("turn_end");
    };
    await emit("context");
    const quarantine = await order("quarantine");
    logNow({ role: "assistant", content: "Late.", stopReason: "stop", usage: { input: 950 } });

    await emit("context");
    expect(context.abort).toHaveBeenCalledOnce();
    const { message } = emit("message_end", {
      message: { role: "assistant", content: [], stopReason: "aborted" },
    });
    expect(message).toMatchObject({ stopReason: "error", errorMessage: REFUSAL.message });
    logNow(message);
    await expect.poll(quarantine, POLL).toMatchObject({ state: "verified" });
    expect(await compact("manual")).toEqual({ cancel: true });
    expect(await emit("session_before_tree", { preparation: { userWantsSummary: true } })).toEqual({
      cancel: true,
    });

    await order("release");
    await emit("context");
    expect(context.abort).toHaveBeenCalledOnce();
  });

  test("with a key that is refused, calls go on and nothing is compacted", async () => {
    vi.stubEnv("SESSIONWARD_KEY", "wrong");
    const { context, emit, compact } = startPi();
    await emit("context");
    expect(context.abort).not.toHaveBeenCalled();
    expect(await compact("manual")).toEqual({ cancel: true });
  });
});

describe("dsh", () => {
  function startDsh(log = dshLog("task").user("Hi.").says("Hello.", { input: 900 })) {
    const [header, ...events] = log.records;
    const session = { id: log.id, header, events, requestContext: () => ({ contextWindow: 100_000 }) };
    const lost: string[] = [];
    const meter = { totalTokens: 1000 };
    const pruner = { pruneSession: (_session) => lost.push("pruned") };
    const engine = {
      compactRegion: async (..._given) => lost.push("summarised"),
      compactNow: (owner) => engine.compactRegion(0, 1, owner),
      async compactIfNeeded(owner, trigger: string) {
        if (trigger === "pressure" && meter.totalTokens < 20_000) return null;
        pruner.pruneSession(owner.session);
        return engine.compactRegion(0, 1, owner);
      },
    };
    const services = { sessions: new Map([[log.id, session]]), tokenMeter: { measure: () => meter } };
    const listeners = new Map();
    apply({
      on: (name, listener) => listeners.set(name, listener),
      get: (name) => services[name],
      effect: (start) => onTestFinished(start()),
      reflect: { store: { [Symbol()]: { name: "toolResultPruner", value: pruner } } },
    });
    // As a preset's engine does, it starts after the plugin.
    listeners.get("internal/service")("compaction", engine);

    async function call(url?: string) {
      const chunks = [];
      const adapter = async function* () {
        yield url && (await fetch(url, { method: "POST", body: "{}" })).status;
      };
      for await (const chunk of listeners.get("llm/stream")({ sessionId: log.id }, adapter))
        chunks.push(chunk);
      return chunks;
    }
    return { owner: { session }, engine, pruner, meter, lost, call };
  }

  test("an empty 400 that is denied prunes nothing, and nothing else can prune unasked", async () => {
    const { owner, engine, pruner, lost } = startDsh(
      dshLog("task").user("Hi.").says("Hello.").user("Look.").fails(400, ""),
    );
    const compacting = engine.compactIfNeeded(owner, "context-overflow");
    expect(await agent.decide("deny")).toMatchObject({
      trigger: "error",
      error: { status: 400 },
      tokens: 1000,
    });
    expect(await compacting).toBeNull();
    expect(() => pruner.pruneSession(owner.session)).toThrow(/not approved/);
    await expect(engine.compactRegion(0, 1, owner)).rejects.toThrow(/not approved/);
    expect(lost).toEqual([]);
  });

  test("it asks only once there is pressure, and before it prunes", async () => {
    const { owner, engine, meter, lost } = startDsh();
    await engine.compactIfNeeded(owner, "pressure");
    expect(await agent.compactions()).toEqual([]);

    meter.totalTokens = 20_000;
    const compacting = engine.compactIfNeeded(owner, "pressure");
    await expect.poll(agent.pending, POLL).toMatchObject([{ trigger: "pressure", tokens: 20_000 }]);
    expect(lost).toEqual([]);
    await agent.decide("approve");
    await compacting;
    expect(lost).toEqual(["pruned", "summarised"]);
  });

  test("its calls name the session, other requests do not, and a quarantine stops them", async () => {
    const provider = await startFakeProvider();
    onTestFinished(provider.close);
    const url = `${provider.url}/v1/chat/completions`;
    const { owner, engine, lost, call } = startDsh();
    await call(url);
    await fetch(url, { method: "POST", body: "{}" });

    await order("quarantine");
    expect(await call(url)).toMatchObject([{ reason: { failure: { message: REFUSAL.message } } }]);
    await expect(engine.compactNow(owner)).rejects.toThrow(/quarantined/);
    expect(lost).toEqual([]);
    expect(provider.requests.map(({ headers }) => headers["x-session-id"])).toEqual(["task", undefined]);
  });
});

test("an approval covers the gateway's summary call, until the agent makes another call", async () => {
  const ask = (body: object) => agent.api("POST /compactions", { body: { session: "chat", ...body } });
  const approval = await ask({ trigger: "manual" });
  expect(await ask({ trigger: "error", summaryCall: true })).toMatchObject({
    id: approval.id,
    state: "approved",
  });

  const at = Date.parse(approval.decidedAt) + 1;
  const events = [{ type: "request", id: "next", session: "chat", at, error: { status: 400, body: "" } }];
  await agent.api("POST /events", { body: { events } });
  expect(await ask({ trigger: "error", summaryCall: true })).toMatchObject({ state: "pending" });
});
