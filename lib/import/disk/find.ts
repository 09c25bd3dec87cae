import type { Stats } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { FOREIGN_FOLDERS, withoutOldGenerations } from "../choose";
import type { ImportProblem } from "../tally";

export interface FoundFile {
  path: string;
  stats: Stats;
  /** The user named it, and did not only name its folder. */
  wasChosen: boolean;
}

export interface Found {
  files: FoundFile[];
  problems: ImportProblem[];
}

/** Where dsh, pi, Codex and Claude Code keep their logs. */
export function usualFolders(): string[] {
  const home = (variable: string, folder: string): string => process.env[variable] || join(homedir(), folder);
  return [
    join(home("DSH_HOME", ".dsh"), "sessions"),
    join(home("PI_CODING_AGENT_DIR", ".pi/agent"), "sessions"),
    join(home("CODEX_HOME", ".codex"), "sessions"),
    join(home("CODEX_HOME", ".codex"), "archived_sessions"),
    join(home("CLAUDE_CONFIG_DIR", ".claude"), "projects"),
  ];
}

/** The files at and under these paths, each once, the latest first. A path that is not there is passed over. */
export async function findFiles(paths: string[]): Promise<Found> {
  const files: FoundFile[] = [];
  const problems: ImportProblem[] = [];
  // Links can lead in a circle, or to a file that has been found already.
  const seen = new Set<string>();

  async function visit(path: string, wasChosen: boolean): Promise<void> {
    try {
      const stats = await stat(path);
      const identity = stats.ino ? `${stats.dev}:${stats.ino}` : path;
      if (seen.has(identity)) return;
      seen.add(identity);
      if (stats.isFile()) files.push({ path, stats, wasChosen });
      else if (stats.isDirectory()) {
        const names = (await readdir(path)).filter((name) => !FOREIGN_FOLDERS.has(name));
        for (const name of names.sort()) await visit(join(path, name), false);
      } else if (wasChosen) problems.push({ path, reason: "this is neither a file nor a folder" });
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT") problems.push({ path, reason: `it could not be read (${message})` });
    }
  }

  for (const path of paths) await visit(path, true);
  files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  return { files: withoutOldGenerations(files), problems };
}
