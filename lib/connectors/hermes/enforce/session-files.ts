import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import { filesIn, type HomeFile, textOf } from "./paths";
import type { Writer } from "./writer";

const LONGEST_STEM = 120;

/** The name that Hermes gives the file of a tool result that is too long for the history. */
function spillNameOf(callId: string): string {
  const trimmed = (stem: string): string => stem.replace(/^[._-]+|[._-]+$/g, "") || "tool_result";
  const stem = trimmed(callId.replace(/[^\w.-]+/g, "_"));
  if (stem === callId && stem.length <= LONGEST_STEM) return `${stem}.txt`;
  return `${trimmed(stem.slice(0, LONGEST_STEM))}_${hash("sha256", callId).slice(0, 12)}.txt`;
}

/** Looks spill files up by tool call id. */
export function spillsIn(home: string): (callId: string | null) => HomeFile | undefined {
  const files = new Map(filesIn(home, "cache/spillover").map((file) => [file.name, file]));
  return (callId) => (callId ? files.get(spillNameOf(callId)) : undefined);
}

/** Some providers number their calls from 0 in every session, and a successor may have carried one over. */
function unsharedSpills(store: Writer, callIds: string[]): HomeFile[] {
  const spillOf = spillsIn(store.home);
  const isInUse = (id: string): boolean =>
    store.list("SELECT 1 FROM messages WHERE tool_call_id = ? LIMIT 1", id).length > 0;
  return callIds.flatMap((id) => {
    const file = spillOf(id);
    return file && !isInUse(id) ? file : [];
  });
}

/** Files named `<prefix><id>_…`. One session's id may begin with another's, and then the longer owns the file. */
function stampedFiles(store: Writer, folder: string, prefix: string, ids: string[]): HomeFile[] {
  return filesIn(store.home, folder).filter(({ name }) => {
    const id = ids.find((each) => name.startsWith(`${prefix}${each}_`));
    if (id === undefined) return false;
    const longer = "SELECT id FROM sessions WHERE length(id) > length(?) AND instr(?, id || '_') = 1";
    return store.list<string>(longer, id, name.slice(prefix.length)).every((other) => ids.includes(other));
  });
}

/** What `/save` wrote. Only its contents say whose it is. */
function isSavedFrom(ids: string[], file: HomeFile): boolean {
  try {
    const saved = file.isLink ? {} : JSON.parse(textOf(file));
    return ids.includes(saved.session_id ?? saved.id);
  } catch {
    return false;
  }
}

function transcripts(home: string, ids: string[]): HomeFile[] {
  const names = ids.flatMap((id) => [`${id}.json`, `${id}.jsonl`, `session_${id}.json`]);
  return [
    // sessions.json is the gateway's routing table, whatever a session is called.
    ...filesIn(home, "sessions").filter(({ name }) => names.includes(name) && name !== "sessions.json"),
    ...filesIn(home, "sessions/saved").filter((file) => isSavedFrom(ids, file)),
  ];
}

/** Once the rows are gone. Gives the files that it removed. Of a link, only the link goes. */
export function removeSessionFiles(store: Writer, ids: string[], callIds: string[]): HomeFile[] {
  const files = [
    ...transcripts(store.home, ids),
    ...stampedFiles(store, "sessions", "request_dump_", ids),
    ...stampedFiles(store, "cache/pruned", "", ids),
    ...unsharedSpills(store, callIds),
  ];
  for (const { path } of files) rmSync(path, { force: true });
  return files;
}
