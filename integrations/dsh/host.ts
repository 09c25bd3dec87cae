// The parts of dsh's plugin API that the plugin uses.

export interface DshEvent {
  type: string;
  seq: number;
}

export interface DshSession {
  id: string;
  header: object;
  /** Its log so far. Later versions have the method in place of the field. */
  events?: readonly DshEvent[];
  snapshotEvents?(): readonly DshEvent[];
  requestContext(): { contextWindow?: number } | undefined;
}

export interface DshAgent {
  session: DshSession;
}

export interface Engine {
  compactIfNeeded(agent: DshAgent, trigger: string, signal: AbortSignal): Promise<unknown>;
  compactNow(agent: DshAgent, signal: AbortSignal, ...rest: unknown[]): Promise<unknown>;
  compactRegion(start: number, end: number, agent: DshAgent, signal?: AbortSignal): Promise<unknown>;
}

export interface Pruner {
  pruneSession(session: DshSession): unknown;
}

interface Services {
  sessions: { get(id: string): DshSession | undefined };
  tokenMeter: { measure(session: DshSession): { totalTokens: number } };
  launchEnvironment: { getFrom(name: string, sources: string[]): { value: string } | undefined };
}

interface Listeners {
  "internal/service"(name: string, service: unknown): void;
  "session/event"(session: DshSession, event: DshEvent): void;
  "llm/stream"(call: { sessionId?: string }, next: () => AsyncIterable<unknown>): AsyncIterable<unknown>;
}

export interface DshContext {
  /** With `global` it hears every agent preset too. */
  on<Name extends keyof Listeners>(name: Name, listener: Listeners[Name], options: { global: true }): void;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  /** What `start` returns is awaited when the plugin stops. */
  effect(start: () => () => unknown): void;
  /** Every service that is running, in any preset. */
  reflect: { store: Record<symbol, { name: string; value: unknown }> };
}
