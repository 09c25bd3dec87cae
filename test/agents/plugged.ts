import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, inject, onTestFinished } from "vitest";
import type { Policy } from "@/lib/contract/policies";
import { newAsker } from "@/test/askers";
import { CLI } from "@/test/built";
import { PROVIDER_KEY, type Stage, startStage } from "./scene";
import { openTerminal, type Ran } from "./terminal";

export function stageForFile(): Stage {
  const stage = {} as Stage;
  beforeAll(async () => void Object.assign(stage, await startStage()));
  afterAll(async () => {
    await stage.server?.close();
    await stage.provider?.close();
  });
  return stage;
}

export interface Plugging {
  variables: Record<string, string>;
  /** The gateway's upstream to call through. Without one, the agent calls the provider itself. */
  upstream?: string;
  compaction?: Policy["compaction"];
}

/** A new agent's terminal, with the built `sessionward` command on its path. */
export async function plug(
  { server, provider }: Stage,
  { variables, upstream, compaction = "evidence" }: Plugging,
) {
  const { admin } = server;
  await admin("PUT /policies/:channel", { params: { channel: "coding" }, body: { compaction } });
  const { key, sessions, compactions, pending, decide } = await newAsker(server);
  const terminal = await openTerminal(inject("agents"), variables);
  onTestFinished(terminal.close);
  terminal.write("~/bin/sessionward", `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`);
  await terminal.run("chmod +x ~/bin/sessionward");

  /** Gives what the script printed, and what the provider received meanwhile. */
  async function run(script: string) {
    const before = provider.requests.length;
    const ran = await terminal.run(`export PATH=~/bin:$PATH; ${script}`);
    return { ...ran, sent: provider.requests.slice(before) };
  }

  /** Answers each compaction that waits while the agent runs. `sentBefore` is how many calls had gone out by then. */
  async function deciding<Result extends Partial<Ran>>(
    decision: "approve" | "deny",
    running: Promise<Result>,
  ) {
    const start = provider.requests.length;
    const decided = [];
    for (;;) {
      const ran = await Promise.race([running, setTimeout(100)]);
      if (ran) return { ...ran, decided };
      if ((await pending()).length === 0) continue;
      const sentBefore = provider.requests.slice(start);
      decided.push({ ...(await decide(decision)), sentBefore });
    }
  }

  return {
    terminal,
    run,
    sessions,
    compactions,
    deciding,
    /** Put before a command that should reach the server. */
    connected: `SESSIONWARD_URL=${server.url} SESSIONWARD_KEY=${key}`,
    /** Where the agent's model calls go, and the key for them. */
    baseUrl: upstream ? `${server.url}/gateway/${upstream}/v1` : `${provider.url}/v1`,
    apiKey: upstream ? key : PROVIDER_KEY,
  };
}
