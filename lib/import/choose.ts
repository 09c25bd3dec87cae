const DSH_GENERATION = /^(?<folder>|.*[\\/])session(?:\.v(?<number>\d+))?\.jsonl(?:\.zstd)?$/;

/** What lies in these may look like a log: a package's fixtures, or Claude Code's copy of a file that it read. */
export const FOREIGN_FOLDERS = new Set([".git", "node_modules", "file-history", "tool-results"]);

function generationOf(path: string): { folder: string; number: number } | undefined {
  const groups = DSH_GENERATION.exec(path)?.groups;
  return groups && { folder: groups.folder ?? "", number: Number(groups.number ?? 0) };
}

/** When dsh upgrades a log's format, it leaves the older copy beside the live one. */
export function withoutOldGenerations<File extends { path: string }>(files: File[]): File[] {
  const live = new Map<string, number>();
  for (const { folder, number } of files.flatMap(({ path }) => generationOf(path) ?? []))
    live.set(folder, Math.max(number, live.get(folder) ?? 0));
  return files.filter(({ path }) => {
    const generation = generationOf(path);
    return !generation || generation.number === live.get(generation.folder);
  });
}
