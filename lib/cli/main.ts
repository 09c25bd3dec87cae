#!/usr/bin/env node
import { Command } from "commander";
import { version } from "@/package.json";

// Each command loads its own code, so that none pays for another's.
const program = new Command("sessionward")
  .description("The on-call console for long-running LLM agents.")
  .version(version);

program
  .command("serve")
  .description("serve the dashboard and the API")
  .option("--dev", "compile the dashboard as it is edited")
  .action(async (options) => (await import("./serve")).serveCommand(options));

program
  .command("demo")
  .description("serve a throwaway instance with simulated agents")
  .action(async () => (await import("./demo")).demoCommand());

program
  .command("import")
  .description("read the session logs of dsh, pi, Codex and Claude Code")
  .argument("[paths...]", "files or folders (default: where those agents keep their logs)")
  .option("--watch", "keep reading what is appended, and new files")
  .option("--agent <name>", "the agent that they belong to (default: the key's, else the format's name)")
  .action(async (paths, options) => (await import("./import")).importCommand(paths, options));

await program.parseAsync().catch((error: Error) => {
  console.error(`sessionward: ${error.message}`);
  process.exit(1);
});
