import { isUtf8 } from "node:buffer";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "@/lib/enforcer/problems";
import { withPlugin } from "./dsh-patch";
import { SETTINGS_FILE } from "./settings-file";

export type PluginName = "pi" | "dsh";

const PLACES = {
  // pi loads every folder under `extensions`.
  pi: { variable: "PI_CODING_AGENT_DIR", home: "~/.pi/agent", folder: "extensions/sessionward" },
  dsh: { variable: "DSH_HOME", home: "~/.dsh", folder: "sessionward" },
};

export interface Installation {
  name: PluginName;
  /** The built plugin. */
  bundle: string;
  /** The agent's own folder, if not where the agent would look. */
  home?: string;
  settings: { url: string; key: string };
}

/** Whole or not at all, since the agent may be reading it. A link stays a link. */
function replace(path: string, content: string | Buffer, mode?: number): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: mode ?? (exists ? statSync(target).mode : undefined) });
  renameSync(draft, target);
}

/** Null if the file already loads the plugin. */
function patched(path: string, plugin: string): string | null {
  try {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new Error("it is not UTF-8 text");
    const text = withPlugin(bytes.toString(), plugin);
    return text === bytes.toString() ? null : text;
  } catch (cause) {
    throw new Error(`Nothing was installed, because ${path} cannot be edited: ${messageOf(cause)}.`, {
      cause,
    });
  }
}

/** Copies the plugin into the agent's folder, so that it outlives this package. Gives the folder that holds it. */
export function installPlugin({ name, bundle, home, settings }: Installation): string {
  const place = PLACES[name];
  const root = resolve((home || process.env[place.variable] || place.home).replace(/^~(?=$|[\\/])/, homedir));
  const folder = join(root, place.folder);
  const plugin = join(folder, "index.js");
  // dsh applies this list to every profile.
  const patchFile = join(root, "cordis.patch.yml");
  const patches = name === "dsh" ? patched(patchFile, plugin) : null;
  const code = readFileSync(bundle);

  mkdirSync(folder, { recursive: true });
  replace(join(folder, "package.json"), '{ "type": "module" }\n');
  replace(join(folder, SETTINGS_FILE), `${JSON.stringify(settings, null, 2)}\n`, 0o600);
  replace(plugin, code);
  if (patches !== null) replace(patchFile, patches);
  return folder;
}
