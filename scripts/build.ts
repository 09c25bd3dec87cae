import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { buildPlugins } from "./plugins";

const NODE = { bundle: true, platform: "node", target: "node20.19", format: "esm", sourcemap: true } as const;

function run(command: string): void {
  execFileSync(command, {
    shell: true,
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
}

await rm("dist", { recursive: true, force: true });

await build({
  ...NODE,
  entryPoints: { cli: "lib/cli/main.ts", engine: "db/embedded/engine.ts" },
  outdir: "dist",
  packages: "external",
  splitting: true,
});

// One file that imports no package, so that an agent loads nothing of the server's.
await build({ ...NODE, entryPoints: { sdk: "lib/sdk/index.ts" }, outdir: "dist" });
run("tsc -p tsconfig.sdk.json && tsc-alias -p tsconfig.sdk.json");
await buildPlugins("dist/plugins");

run("next build");
