import { REFUSAL } from "@/lib/contract/refusal";
import { DSH } from "@/lib/import/formats/dsh";
import { settingsFor } from "../shared/settings";
import { Ward } from "../shared/ward";
import type { WardedSession } from "../shared/warded-session";
import { Gate } from "./gate";
import type { DshContext, DshSession } from "./host";
import { Naming } from "./naming";

const EVERYWHERE = { global: true } as const;

/** How an adapter ends a call that failed. dsh neither retries nor compacts on a code that it does not know. */
const REFUSED = {
  type: "finish",
  reason: { kind: "error", failure: { ...REFUSAL, code: REFUSAL.code.toUpperCase() } },
};

/** dsh also loads a project's `.env`, and a cloned repository must not say where sessions and the key are sent. */
function variableIn(ctx: DshContext, name: string): string | undefined {
  const launch = ctx.get("launchEnvironment");
  return launch ? launch.getFrom(name, ["process", "user-env"])?.value : process.env[name];
}

const tell = (message: string): void => console.warn(`[sessionward] ${message}`);

export const name = "sessionward";

export function apply(ctx: DshContext): void {
  const settings = settingsFor(import.meta.url, (name) => variableIn(ctx, name));
  const ward = new Ward(settings, tell);
  const sessions = new WeakMap<DshSession, WardedSession>();
  const naming = new Naming();

  /** A session that is new to the plugin is first reported up to the event numbered `before`. */
  function warded(session: DshSession, before?: number): WardedSession {
    const known =
      sessions.get(session) ??
      ward.follow(session.id, DSH.open({ via: "plugin" }), [
        { type: "session", ...session.header },
        ...(session.snapshotEvents?.() ?? session.events ?? []).slice(0, before),
      ]);
    sessions.set(session, known);
    return known;
  }

  const gate = new Gate((session, trigger, signal) => {
    const measure = () => ({
      tokens: ctx.get("tokenMeter")?.measure(session).totalTokens,
      contextWindow: session.requestContext()?.contextWindow,
    });
    return warded(session).objection(trigger, measure, signal);
  }, tell);
  ctx.on("internal/service", (name, service) => gate.guard(name, service), EVERYWHERE);
  const { store } = ctx.reflect;
  for (const running of Object.getOwnPropertySymbols(store).flatMap((key) => store[key] ?? []))
    gate.guard(running.name, running.value);

  ctx.on(
    "session/event",
    (session, event) => {
      const followed = warded(session, event.seq);
      followed.hear([event]);
      if (event.type.endsWith("/end")) followed.settle();
    },
    EVERYWHERE,
  );

  // Every model call passes here: turns, titles and summaries, whatever the adapter.
  ctx.on(
    "llm/stream",
    async function* ({ sessionId }, next) {
      const session = sessionId === undefined ? undefined : ctx.get("sessions")?.get(sessionId);
      if (!session) yield* next();
      else if (await warded(session).admits()) yield* naming.named(session.id, next);
      else yield REFUSED;
    },
    EVERYWHERE,
  );

  ctx.effect(() => () => {
    gate.remove();
    naming.stop();
    return ward.close();
  });
}
