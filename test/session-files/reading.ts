import { AgentEvent } from "@/lib/contract/events";
import { formatOf, type ReaderOptions } from "@/lib/import/formats";

/** Reads a log's records as an import does, and checks that the server would take every event. */
export function readLog(
  records: unknown[],
  { pausing = false, ...options }: ReaderOptions & { pausing?: boolean } = {},
) {
  const reader = records.map(formatOf).find(Boolean).open(options);
  const problems: string[] = [];
  const given = records.flatMap((record, index) => {
    try {
      return [...reader.read(JSON.parse(JSON.stringify(record))), ...(pausing ? reader.flush() : [])];
    } catch (error) {
      problems.push(`${index + 1}: ${error.message}`);
      return [];
    }
  });
  const events = [...given, ...reader.flush()]
    .map((event) => AgentEvent.parse(event))
    .sort((a, b) => a.at - b.at);
  const removed = new Set(events.flatMap((event) => event.messageIds ?? []));
  const history = events.filter(({ type, id }) => type === "message" && !removed.has(id));
  const calls = events.filter(({ type }) => type === "request");
  return {
    events,
    problems,
    calls,
    /** The messages that the model now sees. */
    history,
    texts: history.filter(({ role }) => role !== "system").map(({ text, chars }) => text ?? chars),
    inputs: calls.map(({ usage }) => usage?.inputTokens),
  };
}
