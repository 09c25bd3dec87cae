/** How a hook's process ends. */
export interface HookReply {
  code: number;
  stdout?: string;
  stderr?: string;
}

export type HookedProgram = "codex" | "claude-code";

/** The default of both programs. They compact when a hook outlasts it. */
export const HOOK_LIMIT_SECONDS = 600;

interface Manners {
  /** The one reply that stops a compaction. The program takes any other as leave to go on. */
  veto(reason: string): HookReply;
  /** A shell command that gives that reply, for when ours cannot run. */
  fallback: string;
}

export const PROGRAMS: Record<HookedProgram, Manners> = {
  codex: {
    veto: (reason) => ({ code: 0, stdout: JSON.stringify({ continue: false, stopReason: reason }) }),
    fallback: `echo '{"continue":false}'`,
  },
  "claude-code": { veto: (reason) => ({ code: 2, stderr: reason }), fallback: "exit 2" },
};

/** What goes in Codex's `hooks.json`, or Claude Code's `settings.json`. */
export function hookSettings(program: HookedProgram): object {
  const command = `sessionward hook pre-compact || ${PROGRAMS[program].fallback}`;
  return { hooks: { PreCompact: [{ hooks: [{ type: "command", command, timeout: HOOK_LIMIT_SECONDS }] }] } };
}
