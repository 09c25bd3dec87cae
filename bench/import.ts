import { execFile, spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { CLI, type Served, serveBuilt } from "@/test/built";
import { proseOf } from "@/test/prose";
import { dshLog } from "@/test/session-files";
import { type Options, printTable } from "./harness";

const MB = 1_000_000;
const SHAPES = [
  { name: "Results of 2,000 characters", chars: 2000 },
  { name: "Results of 5 MB", chars: 5 * MB },
  { name: "Results of 24 MB", chars: 24 * MB },
];
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** A dsh log, with a zstd frame for each megabyte or so. */
function writeLog(path: string, chars: number, size: number, isCompressed: boolean): number {
  const log = dshLog().user("Read every manifest.");
  // One character outside Latin-1 doubles the memory that a JavaScript string takes.
  const prose = `→ ${proseOf(1, 100_000)}`;
  const result = prose.repeat(Math.ceil(chars / prose.length)).slice(0, chars);
  let written = 0;
  for (let turn = 0; written < size; ) {
    for (const last = turn + MB / chars; turn < last; turn++)
      log.calls("read", { path: `manifest-${turn}` }).result(`${turn} ${result}`);
    const input = Buffer.from(log.text());
    log.records.length = 0;
    written += input.length;
    appendFileSync(path, isCompressed ? spawnSync("zstd", { input, maxBuffer: size }).stdout : input);
  }
  return written;
}

async function timeImport({ url, adminKey }: Served, path: string): Promise<Record<string, number>> {
  const from = performance.now();
  // A process that this one forked would inherit its peak, so a shell stands between them.
  const command = [
    "-c",
    '"$@" || true',
    "sh",
    process.execPath,
    "--import",
    REPORT_PEAK,
    CLI,
    "import",
    path,
  ];
  const env = { ...process.env, SESSIONWARD_URL: url, SESSIONWARD_KEY: adminKey };
  const { stdout, stderr } = await promisify(execFile)("sh", command, { env });
  const events = stdout.match(/([\d,]+) new events/)?.[1];
  if (!events) throw new Error(`The import failed: ${stderr}`);
  return {
    Events: Number(events.replaceAll(",", "")),
    Seconds: (performance.now() - from) / 1000,
    "Peak MB": (Number(stdout.trim().split("\n").at(-1)) * 1024) / MB,
  };
}

export async function benchImport({ short }: Options): Promise<void> {
  const hasZstd = !spawnSync("zstd", ["--version"]).error;
  if (!hasZstd) console.log("There is no zstd command, so only plain logs are measured.");
  const rows: Record<string, string | number>[] = [];
  for (const { name, chars } of SHAPES) {
    for (const isCompressed of hasZstd ? [false, true] : [false]) {
      const folder = mkdtempSync(join(tmpdir(), "sessionward-bench-"));
      const server = await serveBuilt();
      try {
        const path = join(folder, "log");
        const bytes = writeLog(path, chars, (short ? 40 : 200) * MB, isCompressed);
        const file = isCompressed ? "zstd" : "Plain";
        rows.push({ Log: name, File: file, MB: bytes / MB, ...(await timeImport(server, path)) });
      } finally {
        await server.close();
        rmSync(folder, { recursive: true });
      }
    }
  }
  printTable(`Import, at a load average of ${loadavg()[1]?.toFixed(1)}`, rows);
}
