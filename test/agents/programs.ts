import type { Reply } from "@/lib/demo/provider";
import type { Terminal } from "./terminal";

export interface Compacting {
  /** How many tokens of the latest turns pi keeps word for word. */
  keep: number;
}

/** How to drive one program headless, beyond what its recipe says. */
export interface Program {
  /** They keep it from looking for updates or reporting usage. */
  variables: Record<string, string>;
  /** Put before the text of the recipe's file of that name. */
  preambles: Record<string, string>;
  /** The model's call that makes it read a file. */
  read(path: string): Reply["toolCalls"];
  /** The command that continues the latest session. With `compact`, it finds its history too long first. */
  resume(terminal: Terminal, model: string, compact?: Compacting): string;
}

const PI: Program = {
  variables: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
  preambles: {},
  read: (path) => [{ name: "read", arguments: { path } }],
  resume(terminal, model, compact) {
    // Its window for a custom model is 128,000 tokens.
    const compaction = compact ? { reserveTokens: 127_900, keepRecentTokens: compact.keep } : {};
    terminal.write("~/.pi/agent/settings.json", JSON.stringify({ compaction }));
    return `pi --provider sessionward --model ${model} --continue -p`;
  },
};

const CODEX: Program = {
  variables: {},
  preambles: {
    "~/.codex/config.toml":
      "analytics.enabled = false\nfeatures.plugins = false\ncheck_for_update_on_startup = false\n",
  },
  read: (path) => [{ name: "exec_command", arguments: { cmd: `cat ${path}`, login: false } }],
  resume: (_terminal, _model, compact) =>
    `codex exec --skip-git-repo-check ${compact ? "-c model_auto_compact_token_limit=100" : ""} resume --last`,
};

export const PROGRAMS = { pi: PI, codex: CODEX };

/** Whether the text is among the turns that pi kept word for word at its latest compaction. */
export async function piStillHolds(terminal: Terminal, text: string): Promise<boolean> {
  const { output } = await terminal.run("cat ~/.pi/agent/sessions/*/*.jsonl");
  const entries = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { firstKeptEntryId } = entries.findLast(({ type }) => type === "compaction");
  return JSON.stringify(entries.slice(entries.findIndex(({ id }) => id === firstKeptEntryId))).includes(text);
}

export interface DshSetup {
  /** Where model calls go: the provider or the gateway, ending in `/v1`. The key is read from `DEEPSEEK_API_KEY`. */
  baseUrl: string;
  /** Its own DeepSeek adapter, or the one for custom providers, which takes an empty 400 for an overflow. */
  adapter?: "native" | "custom";
  /** Of the custom provider's model. */
  contextWindow?: number;
  /** Changes to its list of plugins. */
  patches?: object[];
}

/** Headless, dsh runs one prompt in a new session, and logs it under `~/.dsh/sessions`. */
export const DSH = {
  variables: { DSH_TELEMETRY_DISABLED: "1", DEEPSEEK_API_KEY: "dummy-provider-key" },
  read: (path: string): Reply["toolCalls"] => [{ name: "read", arguments: { file_path: path } }],
  /** Writes its settings, as JSON, which is also YAML. Gives the command, to which the prompt is added. */
  setUp(
    terminal: Terminal,
    { baseUrl, adapter = "native", contextWindow = 1_048_576, patches = [] }: DshSetup,
  ) {
    const model = "fake-model";
    const endpoint = { baseURL: baseUrl, apiKeyEnv: "DEEPSEEK_API_KEY" };
    const custom = { ...endpoint, api: "openai-completions", models: [{ id: model, contextWindow }] };
    const settings = {
      "agent-default-model": { provider: adapter === "native" ? "deepseek-official" : "custom", model },
      "llm-deepseek": endpoint,
      "llm-pi-ai": { providers: { custom } },
    };
    // These two have an endpoint of their own.
    const offline = ["tool-web", "web-search-deepseek"].map((id) => ({ id, disabled: true }));
    terminal.write("~/.dsh/settings.yaml", JSON.stringify(settings));
    terminal.write("~/patches.yml", JSON.stringify([...offline, ...patches]));
    return "dsh --profile headless --patch ~/patches.yml";
  },
};
