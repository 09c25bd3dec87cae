import { Pool } from "undici";
import { measure } from "../harness";
import { Conversation, type Mode } from "./conversation";
import type { Target } from "./target";

export const CALLERS = 32;

export interface Size {
  chars: number;
  /** More than there are callers. */
  sessions: number;
  rounds: number;
  /** Of each session in each round, while the rate is measured. */
  turns: number;
}

export interface Figures {
  /** Of one caller, to the end of the reply. */
  medianMs: number;
  /** Up to the moment when the last record is stored. */
  perSecond: number;
}

const LONE_FIRST_CALLS = 16;

/** New sessions, and the callers that take them through one target. */
export class Load {
  private readonly pool: Pool;
  /** In the order in which they were last answered. */
  private readonly idle: Conversation[];

  constructor(
    private readonly target: Target,
    private readonly mode: Mode,
    private readonly size: Size,
  ) {
    const { chars, sessions, turns } = size;
    this.pool = new Pool(target.origin, { connections: CALLERS });
    this.idle = Array.from({ length: sessions }, () => new Conversation(mode, chars, turns + 1));
  }

  firstCalls(): Promise<Figures> {
    return this.time(LONE_FIRST_CALLS, this.size.sessions - LONE_FIRST_CALLS);
  }

  /** A rebuild waits for the end of a task, so each is finished first. */
  async rebuild(): Promise<void> {
    const unfinished = (): number => this.idle.findIndex(({ called }) => called);
    while (unfinished() !== -1) await this.call(unfinished());
    await this.target.stored?.(this.idle);
    await this.target.rebuild?.(this.idle);
  }

  round(): Promise<Figures> {
    const { sessions, turns } = this.size;
    return this.time(sessions, sessions * turns);
  }

  /** Throws if the target's record lacks anything. */
  async close(): Promise<void> {
    await this.pool.close();
    await this.target.audit?.(this.idle);
  }

  private async time(alone: number, together: number): Promise<Figures> {
    const { medianMs } = await measure(alone, 1, () => this.call());
    await this.target.stored?.(this.idle);
    const started = performance.now();
    await measure(together, CALLERS, () => this.call());
    await this.target.stored?.(this.idle);
    return { medianMs, perSecond: (together * 1000) / (performance.now() - started) };
  }

  private async call(place = 0): Promise<void> {
    const [conversation] = this.idle.splice(place, 1);
    if (!conversation) throw new Error("There are more callers than sessions.");
    const { path, headers } = this.target.route(this.mode);
    const { body } = await this.pool.request({
      method: "POST",
      path,
      headers: { ...headers, "content-type": "application/json", "x-session-id": conversation.id },
      body: conversation.ask(),
    });
    conversation.hear(await body.text());
    this.idle.push(conversation);
  }
}
