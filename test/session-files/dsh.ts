import { type Call, CWD, type LogOptions, SessionLog, type Tokens, textBlocks } from "./log";

export class DshLog extends SessionLog {
  private readonly version: number;
  private surface: number[] = [];
  private step = 0;
  private messages = 0;

  constructor(id: string, options: LogOptions & { version?: number }) {
    super(id, options);
    this.version = options.version ?? 0;
    this.records.push({
      type: "session",
      version: this.version,
      id,
      createdAt: this.now,
      cwd: CWD,
      ...options.header,
    });
    this.add("request/context", {
      provider: "deepseek-official",
      model: "deepseek-chat",
      contextWindow: 1_000_000,
    });
  }

  add(type: string, data: object, surfaceOp?: unknown) {
    if (surfaceOp === "append") this.surface.push(this.count);
    this.records.push({ type, seq: this.count, time: Date.parse(this.tick()), data, surfaceOp });
    return this;
  }

  user(text: string) {
    return this.add("user/message", this.message("user", textBlocks(text), { kind: "user" }), "append");
  }

  fails(status: number, body: string) {
    const failure = {
      message: body || `DeepSeek API error (HTTP ${status})`,
      code: "INVALID_REQUEST",
      status,
    };
    const chunk = { type: "finish", reason: { kind: "error", failure } };
    const step = { turn: 1, step: ++this.step };
    if (this.version < 2) this.add("assistant/chunk", { ...step, chunk });
    else this.add("assistant/attempt", { ...step, stream: [{ type: "chunk", time: this.now, chunk }] });
    return this.add("turn/end", { turn: 1, reason: { kind: "error", error: failure } });
  }

  compacts(summary: string) {
    const source = this.version < 4 ? { kind: "plugin", plugin: "compact" } : { kind: "compact-checkpoint" };
    const replacing = this.replacing(this.surface[0], this.surface.at(-1));
    this.surface = [this.count];
    return this.add("user/message", this.message("user", textBlocks(summary), source), replacing);
  }

  /** Shortens the result on the last line. */
  prunes(text: string) {
    const { seq, data } = this.records.at(-1);
    const message = structuredClone(data.message);
    (this.version < 4 ? message.content[0] : message).content = textBlocks(text);
    this.surface.splice(-1, 1, this.count);
    return this.add("tool/result", { ...data, message }, this.replacing(seq, seq));
  }

  protected reply(said: string | Call, { input, cached, output }: Required<Tokens>) {
    const content =
      typeof said === "string"
        ? textBlocks(said)
        : [{ type: "tool-call", id: said.id, name: said.tool, arguments: JSON.stringify(said.args) }];
    const usage = { inputTokens: input - cached, cacheReadTokens: cached, outputTokens: output };
    const step = { turn: 1, step: ++this.step };
    const chunk = { type: "usage", usage };
    if (this.version < 2) this.add("assistant/chunk", { ...step, chunk });
    const stream = this.version < 2 ? undefined : [{ type: "chunk", time: this.now, chunk }];
    const message = this.message("assistant", content, { kind: "model" });
    this.add("assistant/message", { ...step, message, usage, stream }, "append");
  }

  protected answer({ id }: Call, text: string) {
    const result = { toolCallId: id, content: textBlocks(text) };
    const source = { kind: "tool", callId: id };
    const message =
      this.version < 4
        ? this.message("user", [{ type: "tool-result", ...result }], source)
        : { ...this.message("tool", [], source), ...result };
    this.add("tool/result", { turn: 1, step: this.step, message }, "append");
  }

  private message(role: string, content: object[], source: object) {
    return { id: `m${++this.messages}`, role, content, source };
  }

  private replacing(start?: number, end?: number) {
    return this.version < 3 ? { op: "replace", start, end } : { op: "replace", startSeq: start, endSeq: end };
  }
}
