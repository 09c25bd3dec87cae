import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { shellWord } from "@/components/connect/snippets";
import {
  type FakeProvider,
  type ProviderRequest,
  type Question,
  startFakeProvider,
} from "@/lib/demo/provider";
import { textOf } from "@/lib/demo/provider/dialect";
import { Meter } from "@/lib/demo/provider/meter";
import { CLI } from "@/test/built";
import { CONTENT_RISK, EMPTY_400 } from "@/test/reporter";
import { serverForFile } from "@/test/server";
import { DSH, PROGRAMS } from "./programs";
import { openTerminal } from "./terminal";

// Each program talks to the provider directly. Sessionward sees only the files that it leaves.

const MODEL = "fake-model";
const RATES = "Ningbo,Hamburg,2100\n".repeat(300);
const server = serverForFile();
let provider: FakeProvider;
let read: (path: string) => unknown;
let afterReading: (() => void) | undefined;

const isSideCall = ({ tools, turns }: Pick<Question, "tools" | "turns">) =>
  tools.length === 0 || /compaction engine|CHECKPOINT COMPACTION/.test(turns.at(-1).text);

function answer(question: Question) {
  if (isSideCall(question)) return "Summary: rates were read.";
  const asked = question.turns.filter(({ text }) => text === "Read rates.csv");
  const isOpening = question.turns.every(({ role, text }) => role === "user" && !text.includes("Summary:"));
  if (asked.length === 0 || !isOpening) return { text: "Done.", reasoning: "" };
  afterReading?.();
  return { toolCalls: read("rates.csv") };
}

beforeAll(async () => {
  provider = await startFakeProvider({ answer });
});
afterAll(() => provider.close());

const mainCalls = (): ProviderRequest[] =>
  provider.requests.filter(({ prompt }) => prompt && !isSideCall(prompt));
const tokensOf = ({ prompt }: ProviderRequest) => new Meter().measure(prompt).input;

async function start(program: { variables: object; read(path: string): unknown }) {
  const { key, name: agent } = await server.key("agent");
  const variables = {
    ...program.variables,
    FAKE_KEY: "dummy",
    SESSIONWARD_URL: server.url,
    SESSIONWARD_KEY: key,
  };
  const terminal = await openTerminal(inject("agents"), variables);
  onTestFinished(terminal.close);
  terminal.write("rates.csv", RATES);
  provider.requests.length = 0;
  read = program.read;
  afterReading = undefined;

  /** Imports the folder, and gives its one session. */
  async function imported(folder: string) {
    const { code, output } = await terminal.run(
      `${shellWord(process.execPath)} ${shellWord(CLI)} import ${folder}`,
    );
    expect(code, output).toBe(0);
    const { items } = await server.admin("GET /sessions", { query: { agent } });
    expect(items).toHaveLength(1);
    const params = { id: items[0].id };
    const { series, markers } = await server.admin("GET /sessions/:id/timeline", { params });
    const { items: messages } = await server.admin("GET /sessions/:id/messages", { params });
    return { ...(await server.admin("GET /sessions/:id", { params })), series, markers, messages };
  }
  return { terminal, imported };
}

/** The session has the figures that the provider reported, and holds what the provider was last sent. */
function expectProviderWeights({ weight, series, messages, markers }) {
  const accepted = mainCalls().filter(({ status }) => status === 200);
  expect(weight.tokens).toBe(tokensOf(accepted.at(-1)));
  expect([...new Set(series.flatMap(({ tokens }) => tokens ?? []))]).toEqual(accepted.map(tokensOf));

  // Codex's description of its environment is sent as the user's, and recorded as the system's.
  const sent = accepted
    .at(-1)
    .prompt.turns.map(textOf)
    .filter((text) => !text.startsWith("<environment_context>"));
  expect(Math.abs(weight.chars - `${sent.join("")}Done.`.length)).toBeLessThan(10);
  expect(markers.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["error", "compaction"]));
  expect(messages).toContainEqual(
    expect.objectContaining({
      role: "tool",
      args: expect.stringContaining("rates.csv"),
      text: expect.stringContaining("Ningbo"),
    }),
  );
}

const SETTINGS = {
  pi: () => {
    const endpoint = { baseUrl: `${provider.url}/v1`, apiKey: "dummy", api: "openai-completions" };
    const models = { providers: { sessionward: { ...endpoint, models: [{ id: MODEL }] } } };
    return ["~/.pi/agent/models.json", JSON.stringify(models)];
  },
  codex: () => [
    "~/.codex/config.toml",
    `${PROGRAMS.codex.preambles["~/.codex/config.toml"]}model = "${MODEL}"
model_provider = "fake"
model_providers.fake = { name = "fake", base_url = "${provider.url}/v1", env_key = "FAKE_KEY" }`,
  ],
};

test.each([
  ["pi", "~/.pi/agent/sessions"],
  ["codex", "~/.codex/sessions"],
])("%s's files give the provider's weights through a refusal and a compaction", async (name, folder) => {
  const program = PROGRAMS[name];
  const { terminal, imported } = await start(program);
  terminal.write(...SETTINGS[name]());
  const say = (prompt: string, compact?) =>
    terminal.run(`${program.resume(terminal, MODEL, compact)} '${prompt}'`);

  await say("Read rates.csv");
  provider.failNext(CONTENT_RISK);
  await say("Book it");
  const refused = await imported(folder);
  expect(refused).toMatchObject({
    channel: "coding",
    model: MODEL,
    health: "poisoned",
    weight: { tokens: tokensOf(mainCalls()[1]) },
    lastError: { status: 400, class: "content_rejected" },
  });
  const suspects = refused.messages.filter(({ suspect, role }) => suspect && role !== "reasoning");
  expect(suspects.map(({ text }) => text)).toEqual(["Done.", "Book it"]);

  await say("Try again", { keep: 1 });
  await say("And finish");
  const session = await imported(folder);
  expectProviderWeights(session);
  expect(session.health).toBe("ok");
  expect(await imported(folder)).toMatchObject({ messages: session.messages, series: session.series });
  expect(terminal.outsideCalls).toEqual([]);
});

test("dsh's compressed log gives the provider's weights through an empty 400 and the compaction that follows", async () => {
  const { terminal, imported } = await start(DSH);
  const patches = [{ id: "session-title-llm", disabled: true }];
  afterReading = () => provider.failNext(EMPTY_400);
  await terminal.run(
    `${DSH.setUp(terminal, { baseUrl: `${provider.url}/v1`, adapter: "custom", patches })} 'Read rates.csv'`,
  );

  const session = await imported("~/.dsh/sessions");
  expect(mainCalls().map(({ status }) => status)).toEqual([200, 400, 200]);
  expectProviderWeights(session);
  expect(session).toMatchObject({
    health: "ok",
    contextWindow: 1_048_576,
    externalId: expect.stringMatching(/^session-/),
  });
  expect(terminal.outsideCalls).toEqual([]);
});
