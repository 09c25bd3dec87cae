import type { Directive } from "@/lib/contract/directives";
import { DIRECTIVE_NOUNS } from "@/lib/contract/vocabulary";
import { isBusy } from "../sqlite";
import { ack, type Context } from "./context";
import { Eraser } from "./erase";
import { Impossible } from "./impossible";
import { requireKnownSchema } from "./known-schema";
import { intentsIn, rebuild, resumeRebuild } from "./rebuild";
import type { Writer } from "./writer";
import { releaseIdleWriter, writerFor } from "./writers";

export { enforceableKinds } from "./known-schema";

/** Why the home would not take it, or null for any other error, such as the server's. */
function reasonOf(error: unknown): string | null {
  if (error instanceof Impossible) return error.message;
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  const isLocal = code?.startsWith("SQLITE_") || (syscall !== undefined && "path" in (error as object));
  return isLocal ? `Hermes's home could not be changed: ${message}` : null;
}

/** Gives the reason if it cannot be done. A store that is busy is left for the next pass. */
async function attempt(home: string, work: (store: Writer) => Promise<void>): Promise<string | null> {
  try {
    const store = writerFor(home);
    requireKnownSchema(store);
    await work(store);
    return null;
  } catch (error) {
    if (isBusy(error)) return null;
    const reason = reasonOf(error);
    if (reason === null) throw error;
    return reason;
  }
}

async function enforce(context: Context, directive: Directive): Promise<void> {
  const { kind, session } = directive;
  const reason = await attempt(context.home, (store) =>
    kind === "rebuild" ? rebuild(context, store, directive) : new Eraser(context, store, directive).run(),
  );
  if (reason !== null && (await ack(context, directive, { state: "failed", detail: reason })))
    context.say(`The ${DIRECTIVE_NOUNS[kind]} of ${session} failed. ${reason}`);
}

/**
 * Carries out the pending directives whose sessions are in this home, and finishes what an earlier pass left. One that
 * must wait stays pending, so call it on every pass.
 */
export async function enforceDirectives(context: Context, directives: Directive[]): Promise<void> {
  const { home, enforcer, rowsOf, idsNamed, say } = context;
  releaseIdleWriter(home);
  const intents = intentsIn(home);
  for (const intent of intents.all()) {
    const reason = await attempt(home, (store) => resumeRebuild(context, store, intent));
    if (reason === null || reason === intent.problem) continue;
    intents.set(intent.directive.id, { ...intent, problem: reason });
    say(`The rebuild of ${intent.directive.session} is not finished, and will be tried again. ${reason}`);
  }
  for (const directive of directives) {
    const { kind, session, reservedFor } = directive;
    const isOurs = ["rebuild", "purge", "forget"].includes(kind) && (reservedFor ?? enforcer) === enforcer;
    if (!isOurs || rowsOf(session).length + idsNamed(session).length === 0) continue;
    // The old rows must outlast the rebuild that reads them.
    if (intents.all().some((intent) => intent.directive.session === session)) continue;
    await enforce(context, directive);
  }
}
