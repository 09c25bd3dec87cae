// The parts of pi's extension API that the plugin uses.

export interface PiContext {
  hasUI: boolean;
  ui: { notify(message: string, type: "warning"): void };
  model: { contextWindow: number } | undefined;
  sessionManager: { getSessionId(): string; getHeader(): unknown; getEntries(): unknown[] };
  abort(): void;
}

export interface PiMessage {
  role: string;
  stopReason?: string;
  errorMessage?: string;
}

export interface BeforeCompact {
  reason: "manual" | "threshold" | "overflow";
  preparation: { tokensBefore: number };
  signal: AbortSignal;
}

interface Events {
  before_provider_headers: { headers: Record<string, string | null> };
  message_end: { message: PiMessage };
  session_before_compact: BeforeCompact;
  session_before_tree: { preparation: { userWantsSummary: boolean } };
}

export interface Pi {
  on<Name extends string>(
    name: Name,
    handler: (event: Name extends keyof Events ? Events[Name] : unknown, context: PiContext) => unknown,
  ): void;
}
