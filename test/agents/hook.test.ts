import { describe, expect, test } from "vitest";
import { hookSettings } from "@/lib/hooks/programs";
import { type Plugging, plug, stageForFile } from "./plugged";
import { PROGRAMS } from "./programs";

const stage = stageForFile();
const isSummaryRequest = ({ body }) => body.includes("CONTEXT CHECKPOINT COMPACTION");

async function startCodex(plugging: Omit<Plugging, "variables"> = {}) {
  const codex = await plug(stage, { ...plugging, variables: PROGRAMS.codex.variables });
  const config = `${PROGRAMS.codex.preambles["~/.codex/config.toml"]}
model = "fake-model"
model_provider = "fake"
[model_providers.fake]
name = "Fake"
base_url = "${codex.baseUrl}"
wire_api = "responses"
env_key = "MODEL_KEY"
`;
  codex.terminal.write("~/.codex/config.toml", config);
  codex.terminal.write("~/.codex/hooks.json", JSON.stringify(hookSettings("codex")));
  const exec = `MODEL_KEY=${codex.apiKey} codex exec --skip-git-repo-check --dangerously-bypass-hook-trust`;
  expect(await codex.run(`${exec} 'Say hello.'`)).toMatchObject({ code: 0 });
  const compact = (variables = codex.connected) =>
    codex.run(`${variables} ${exec} -c model_auto_compact_token_limit=100 resume --last 'Make room.'`);
  return { ...codex, compact };
}

describe.each([
  { title: "on its own", upstream: undefined },
  { title: "behind the gateway", upstream: "responses" },
])("Codex $title", ({ upstream }) => {
  test("does not compact when denied", async () => {
    const codex = await startCodex({ upstream });
    const { decided, sent, output } = await codex.deciding("deny", codex.compact());
    expect(decided).toMatchObject([
      { trigger: "pressure", tokens: expect.any(Number), contextWindow: expect.any(Number) },
    ]);
    expect(output).toContain(decided[0].session.externalId);
    expect(sent).toEqual([]);
  });

  test("compacts on one approval", async () => {
    const codex = await startCodex({ upstream });
    const { decided, sent, output } = await codex.deciding("approve", codex.compact());
    expect(decided).toMatchObject([{ state: "approved", sentBefore: [] }]);
    expect(sent.some(isSummaryRequest)).toBe(true);
    expect(output).toContain("Answered: Make room.");
    expect(await codex.sessions()).toHaveLength(1);
  });
});

test("Codex does not compact when the hook has no key, no server, or cannot run", async () => {
  const codex = await startCodex({ compaction: "auto" });
  expect(await codex.compact(`SESSIONWARD_URL=${stage.server.url}`)).toMatchObject({ sent: [] });
  await stage.server.restart(async () => expect(await codex.compact()).toMatchObject({ sent: [] }));
  await codex.run("mv ~/bin ~/away");
  expect(await codex.compact()).toMatchObject({ sent: [] });

  await codex.run("mv ~/away ~/bin");
  expect((await codex.compact()).sent.some(isSummaryRequest)).toBe(true);
});
