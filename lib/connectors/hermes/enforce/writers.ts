import { MINUTE } from "@/lib/runtime/time";
import { Writer } from "./writer";

// libsql frees a closed connection's descriptor only when it is collected, so a directive that waits must not open
// one on every pass.
const open = new Map<string, { writer: Writer; usedAt: number }>();

function release(home: string): void {
  open.get(home)?.writer.close();
  open.delete(home);
}

export function writerFor(home: string): Writer {
  if (open.get(home)?.writer.isStale()) release(home);
  const writer = open.get(home)?.writer ?? new Writer(home);
  open.set(home, { writer, usedAt: Date.now() });
  return writer;
}

export function releaseIdleWriter(home: string): void {
  if (Date.now() - (open.get(home)?.usedAt ?? 0) > MINUTE) release(home);
}
