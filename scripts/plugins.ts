import { build } from "esbuild";

/** Each is one file that imports no package, since it is copied into another program's folder. */
export async function buildPlugins(outdir: string): Promise<void> {
  await build({
    entryPoints: { pi: "integrations/pi/index.ts", dsh: "integrations/dsh/index.ts" },
    outdir,
    bundle: true,
    platform: "node",
    target: "node20.19",
    format: "esm",
  });
}
