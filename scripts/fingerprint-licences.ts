// Remakes the fingerprint of the licences that the shield takes for no evidence:
//   npx tsx scripts/fingerprint-licences.ts /usr/share/common-licenses
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "@/lib/diagnose/fingerprints/make";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder of licence texts.");

const licences = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ name }) => name);
const texts = licences.map((name) => readFileSync(join(folder, name), "utf8"));
writeFileSync(
  "lib/diagnose/fingerprints/licences.generated.ts",
  `// Made by scripts/fingerprint-licences.ts, of:
// ${licences.join(" ")}
export const LICENCES =
  "${fingerprint(texts)}";
`,
);
