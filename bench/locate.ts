import { wrongFindings } from "@/test/random-refusals";
import { type Options, printTable } from "./harness";

const REFUSALS = [0.1, 0.3, 0.5, 0.7, 0.9];
const SEARCHES = [
  { parts: 20, recent: 1, thorough: false },
  { parts: 316, recent: 1, thorough: false },
  { parts: 316, recent: 3, thorough: false },
  { parts: 316, recent: 8, thorough: false },
  { parts: 316, recent: 13, thorough: false },
  { parts: 316, recent: 3, thorough: true },
];

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export async function benchLocate({ short }: Options): Promise<void> {
  const rows = [];
  for (const search of SEARCHES) {
    const row: Record<string, string | number> = { ...search, thorough: search.thorough ? "yes" : "no" };
    for (const refusals of REFUSALS) {
      const { found, confirmed } = await wrongFindings({ ...search, refusals, tries: short ? 100 : 2000 });
      row[`refuses ${percent(refusals)}`] = `${percent(found)} (${percent(confirmed)})`;
    }
    rows.push(row);
  }
  printTable("Searches that blame a part when the provider refuses at random (and call it confirmed)", rows);
}
