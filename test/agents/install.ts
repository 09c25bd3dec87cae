import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

const PACKAGES = ["@earendil-works/pi-coding-agent@1.11.0", "@openai/codex@0.177.4"];
const DSH_VERSION = "0.1.0-rc.8";
/** dsh allows later versions of these, and does not start with them. */
const DSH_PINS = {
  "@deepseek-ai/cordis": "4.0.1",
  "@deepseek-ai/cosmokit": "1.8.2",
  "@deepseek-ai/schemastery": "3.18.1",
  "@deepseek-ai/cordis-plugin-group": "1.0.1",
  "@deepseek-ai/cordis-plugin-hmr": "1.0.16",
  "@deepseek-ai/cordis-plugin-include": "1.0.6",
  "@deepseek-ai/cordis-plugin-loader": "1.0.2",
  "@deepseek-ai/cordis-plugin-timer": "1.1.3",
};
/** The oldest that pi and dsh run on. */
const NODE_NEEDED = "22.19";

const CACHE =
  process.env.SESSIONWARD_AGENTS_DIR ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "sessionward", "agents");

export interface Installed {
  node: string;
  /** The folders that hold the programs. */
  bins: string[];
}

declare module "vitest" {
  interface ProvidedContext {
    agents: Installed;
  }
}

/** An install that was cut short leaves no mark, and is done again. */
function installOnce(name: string, install: (folder: string) => void): string {
  const folder = join(CACHE, name);
  const mark = join(folder, ".installed");
  if (!existsSync(mark)) {
    console.log(`Installing into ${folder}`);
    install(folder);
    writeFileSync(mark, "");
  }
  return folder;
}

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: "inherit" });
}

function isNewEnough(node: string): boolean {
  const version = execFileSync(node, ["-p", "process.versions.node"], { encoding: "utf8" });
  return version.localeCompare(NODE_NEEDED, "en", { numeric: true }) >= 0;
}

function findNode(): string {
  const chosen = process.env.SESSIONWARD_AGENTS_NODE;
  if (isNewEnough(chosen ?? process.execPath)) return chosen ?? process.execPath;
  const advice = `pi and dsh need Node ${NODE_NEEDED} or later. Set SESSIONWARD_AGENTS_NODE to such a program`;
  if (chosen) throw new Error(`${advice}: ${chosen} is older.`);
  try {
    const folder = installOnce("node-24", (prefix) =>
      run(
        "micromamba",
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        "--channel",
        "conda-forge",
        "nodejs=24",
      ),
    );
    return join(folder, "bin", "node");
  } catch (cause) {
    throw new Error(`${advice}, or install micromamba so that one can be fetched.`, { cause });
  }
}

/** With pnpm, since npm takes many minutes to resolve its packages. */
function installDsh(folder: string): void {
  const manifest = { dependencies: { "@deepseek-ai/dsh": DSH_VERSION }, pnpm: { overrides: DSH_PINS } };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  const flags = ["--ignore-scripts", "--config.node-linker=hoisted", "--loglevel=error"];
  run("npx", "--yes", "pnpm@10", "install", "--dir", folder, ...flags);
}

export default function install(project: TestProject): void {
  const node = findNode();
  const flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "--loglevel=error"];
  const folder = installOnce(PACKAGES.join("+").replace(/@[\w-]+\//g, ""), (prefix) =>
    run("npm", "install", "--prefix", prefix, ...flags, ...PACKAGES),
  );
  const bins = [folder, installOnce(`dsh@${DSH_VERSION}`, installDsh)].map((each) =>
    join(each, "node_modules", ".bin"),
  );
  project.provide("agents", { node, bins });
}
