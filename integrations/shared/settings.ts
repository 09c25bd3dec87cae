import { readFileSync } from "node:fs";
import { DEFAULT_URL } from "@/lib/cli/server";
import { SETTINGS_FILE } from "@/lib/plugins/settings-file";
import { type Json, objectOf, parseJson, stringOf } from "@/lib/protocols/json";

export interface Settings {
  url: string;
  key: string;
}

function readSaved(plugin: string): Json {
  try {
    return objectOf(parseJson(readFileSync(new URL(SETTINGS_FILE, plugin), "utf8")));
  } catch {
    // With no key from the environment either, the connection says what is missing.
    return {};
  }
}

/** The agent's environment, else what `sessionward connect` saved beside the plugin, whose URL is `plugin`. */
export function settingsFor(plugin: string, variable: (name: string) => string | undefined): Settings {
  const saved = readSaved(plugin);
  return {
    url: variable("SESSIONWARD_URL") || stringOf(saved.url) || DEFAULT_URL,
    key: variable("SESSIONWARD_KEY") || stringOf(saved.key),
  };
}
