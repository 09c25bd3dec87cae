export interface Tokens {
  /** As the provider reported it, the cached tokens included. */
  input?: number;
  cached?: number;
  output?: number;
}

export interface Call {
  id: string;
  tool: string;
  args: object;
}

export interface LogOptions {
  /** The time of the first line, in epoch milliseconds. Each later line is a second on. */
  start?: number;
  /** Further fields of the header. */
  header?: object;
}

export const CWD = "/home/dev/freight";
export const textBlocks = (text: string, type = "text") => [{ type, text }];

/** A session's log, written a step at a time. */
export abstract class SessionLog {
  /** The lines, parsed. A writer of large files can take them away as it goes. */
  records: ReturnType<typeof JSON.parse>[] = [];
  protected now: number;
  protected count = 0;
  private lastCall: Call = { id: "", tool: "", args: {} };

  constructor(
    readonly id: string,
    { start = Date.now() - 3_600_000 }: LogOptions,
  ) {
    this.now = start;
  }

  abstract user(text: string): this;
  /** The provider refuses the next call. */
  abstract fails(status: number, body: string): this;
  /** The whole history is replaced by the summary. */
  abstract compacts(summary: string): this;
  protected abstract reply(said: string | Call, tokens: Required<Tokens>): void;
  protected abstract answer(call: Call, text: string): void;

  says(text: string, { input = 1000, cached = 0, output = 10 }: Tokens = {}) {
    this.reply(text, { input, cached, output });
    return this;
  }

  calls(tool: string, args: object, { input = 1000, cached = 0, output = 10 }: Tokens = {}) {
    this.lastCall = { id: `call_${this.count}`, tool, args };
    this.reply(this.lastCall, { input, cached, output });
    return this;
  }

  /** Of the latest call. */
  result(text: string) {
    this.answer(this.lastCall, text);
    return this;
  }

  text() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
  }

  protected tick() {
    this.count++;
    this.now += 1000;
    return new Date(this.now).toISOString();
  }
}
