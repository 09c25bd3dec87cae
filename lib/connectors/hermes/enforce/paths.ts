import { readdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";

/** Where a path really leads, if it exists and that is inside the home. */
export function inside(home: string, ...parts: string[]): string | null {
  try {
    const real = realpathSync(join(home, ...parts));
    return real.startsWith(realpathSync(home) + sep) ? real : null;
  } catch {
    return null;
  }
}

export interface HomeFile {
  name: string;
  /** From the home, as an operator is told it. */
  relative: string;
  path: string;
  isLink: boolean;
}

/** Files are only ever found by listing a folder, so no id becomes part of a path. */
export function filesIn(home: string, folder: string): HomeFile[] {
  const real = folder === "" ? realpathSync(home) : inside(home, folder);
  if (real === null) return [];
  return readdirSync(real, { withFileTypes: true })
    .filter((entry) => entry.isFile() || entry.isSymbolicLink())
    .map((entry) => ({
      name: entry.name,
      relative: folder === "" ? entry.name : `${folder}/${entry.name}`,
      path: join(real, entry.name),
      isLink: entry.isSymbolicLink(),
    }));
}

/** The same, with the files of every folder below. Links to folders are not followed. */
export function filesUnder(home: string, folder: string): HomeFile[] {
  const real = inside(home, folder);
  if (real === null) return [];
  const below = readdirSync(real, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return [...filesIn(home, folder), ...below.flatMap(({ name }) => filesUnder(home, `${folder}/${name}`))];
}
