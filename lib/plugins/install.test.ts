import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { settingsFor } from "@/integrations/shared/settings";
import { buildPlugins } from "@/scripts/plugins";
import { installPlugin } from "./install";

const settings = { url: "http://127.0.0.1:1", key: "a-key" };

function scratch() {
  const home = fs.mkdtempSync(join(tmpdir(), "sessionward-plugin-"));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  return { home, bundle: import.meta.filename, settings, patches: join(home, "cordis.patch.yml") };
}

test("each plugin is one file that needs only Node, and finds the key saved beside it", async () => {
  const { home } = scratch();
  await buildPlugins(home);
  for (const name of ["pi", "dsh"] as const) {
    const folder = installPlugin({ name, home, settings, bundle: join(home, `${name}.js`) });
    const plugin = pathToFileURL(join(folder, "index.js"));
    const code = fs.readFileSync(plugin, "utf8");
    expect(code.match(/^import .* from "(?!node:).*|node_modules\/zod/gm)).toBeNull();
    expect(fs.statSync(join(folder, "connection.json")).mode & 0o777).toBe(0o600);
    expect(settingsFor(plugin.href, () => undefined)).toEqual(settings);
    expect(settingsFor(plugin.href, (name) => ({ SESSIONWARD_KEY: "newer" })[name]).key).toBe("newer");
  }
}, 60_000);

test("a linked patch list stays a link with its permissions, and a second install changes nothing", () => {
  const { patches, ...given } = scratch();
  const dotfile = join(given.home, "dotfile.yml");
  fs.writeFileSync(dotfile, "- id: tool-web\n", { mode: 0o600 });
  fs.symlinkSync(dotfile, patches);
  installPlugin({ name: "dsh", ...given });
  const once = fs.readFileSync(dotfile, "utf8");
  installPlugin({ name: "dsh", ...given });

  expect(once).toContain(join(given.home, "sessionward", "index.js"));
  expect(fs.readFileSync(patches, "utf8")).toBe(once);
  expect(fs.lstatSync(patches).isSymbolicLink()).toBe(true);
  expect(fs.statSync(dotfile).mode & 0o777).toBe(0o600);
});

test.each([Buffer.from("- id: ["), Buffer.from("# café\n[]", "latin1")])(
  "a patch list that cannot be read is named, and nothing is written",
  (bytes) => {
    const { patches, ...given } = scratch();
    fs.writeFileSync(patches, bytes);
    expect(() => installPlugin({ name: "dsh", ...given })).toThrow(patches);
    expect(fs.readdirSync(given.home)).toEqual(["cordis.patch.yml"]);
    expect(fs.readFileSync(patches)).toEqual(bytes);
  },
);
