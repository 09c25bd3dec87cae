import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createInterface } from "node:readline";
import { FORMATS } from "@/lib/import/formats";
import { LatestCall } from "./latest-call";
import type { HookedProgram } from "./programs";

/** The start names the session and the end holds its latest call. What lies between can be hundreds of megabytes. */
const EACH_END_BYTES = 4 * 1024 * 1024;

async function* endsOf(path: string): AsyncGenerator<string> {
  const tail = (await stat(path)).size - EACH_END_BYTES;
  const ranges = tail > EACH_END_BYTES ? [{ end: EACH_END_BYTES }, { start: tail }] : [{}];
  for (const range of ranges) yield* createInterface(createReadStream(path, range));
}

/** A log that is missing or damaged gives less evidence, and the server then goes by what it has seen itself. */
export async function latestCallIn(path: string, program: HookedProgram): Promise<LatestCall> {
  const latest = new LatestCall();
  const reader = FORMATS.find(({ name }) => name === program)?.open({ path });
  try {
    for await (const line of endsOf(path)) {
      try {
        for (const event of reader?.read(JSON.parse(line.trim())) ?? []) latest.note(event);
      } catch {}
    }
    for (const event of reader?.flush() ?? []) latest.note(event);
  } catch {}
  return latest;
}
