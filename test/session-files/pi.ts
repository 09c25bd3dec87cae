import { type Call, CWD, type LogOptions, SessionLog, type Tokens, textBlocks } from "./log";

export class PiLog extends SessionLog {
  /** The entry that the next one follows. */
  leaf: string | null = null;

  constructor(id: string, options: LogOptions) {
    super(id, options);
    this.records.push({
      type: "session",
      version: 3,
      id,
      timestamp: this.tick(),
      cwd: CWD,
      ...options.header,
    });
  }

  add(type: string, fields: object) {
    const id = `e${this.count}`;
    this.records.push({ type, id, parentId: this.leaf, timestamp: this.tick(), ...fields });
    this.leaf = id;
    return this;
  }

  user(text: string) {
    return this.add("message", { message: { role: "user", content: textBlocks(text) } });
  }

  fails(status: number, body: string) {
    const errorMessage = body ? `${status}: ${body}` : `${status} status code (no body)`;
    return this.assistant(
      { content: [], stopReason: "error", errorMessage },
      { input: 0, cached: 0, output: 0 },
    );
  }

  compacts(summary: string, firstKeptEntryId = `e${this.count}`) {
    return this.add("compaction", { summary, firstKeptEntryId, tokensBefore: 1000 });
  }

  protected reply(said: string | Call, tokens: Required<Tokens>) {
    if (typeof said === "string")
      return this.assistant({ content: textBlocks(said), stopReason: "stop" }, tokens);
    const call = { type: "toolCall", id: said.id, name: said.tool, arguments: said.args };
    return this.assistant({ content: [call], stopReason: "toolUse" }, tokens);
  }

  protected answer({ id, tool }: Call, text: string) {
    const message = { role: "toolResult", toolCallId: id, toolName: tool, content: textBlocks(text) };
    this.add("message", { message });
  }

  private assistant(fields: object, { input, cached, output }: Required<Tokens>) {
    const usage = { input: input - cached, output, cacheRead: cached, cacheWrite: 0 };
    const message = { role: "assistant", provider: "deepseek", model: "deepseek-chat", usage, ...fields };
    return this.add("message", { message });
  }
}
