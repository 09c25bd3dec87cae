import type { CompactionTrigger } from "@/lib/contract/compactions";
import type { Tell } from "../shared/warded-session";
import type { DshSession, Engine, Pruner } from "./host";

/** Gives null if the session may be compacted, and otherwise why not. */
export type Ask = (
  session: DshSession,
  trigger: CompactionTrigger,
  signal?: AbortSignal,
) => Promise<string | null>;

const GUARDED_METHODS = new Map([
  ["compaction", ["compactIfNeeded", "compactNow", "compactRegion"]],
  ["toolResultPruner", ["pruneSession"]],
]);

class NotApproved extends Error {
  constructor() {
    super("Sessionward has not approved a compaction of this session.");
  }
}

/**
 * Stands before the two steps that lose history, pruning and summarising. dsh has no hook there, and its web profile
 * starts an engine for each agent preset, so the gate goes on each running service and not in the configuration.
 */
export class Gate {
  private readonly approved = new WeakSet<DshSession>();
  private readonly guarded = new WeakSet<object>();
  private removed = false;

  constructor(
    private readonly ask: Ask,
    private readonly tell: Tell,
  ) {}

  guard(name: string, service: unknown): void {
    const methods = GUARDED_METHODS.get(name);
    if (!methods || !(service instanceof Object) || this.guarded.has(service)) return;
    this.guarded.add(service);
    for (const method of methods.filter((each) => !(each in service)))
      this.tell(`This dsh's ${name} service has no ${method}, so it may compact without asking.`);
    if (name === "compaction") this.guardEngine(service as Engine);
    else this.guardPruner(service as Pruner);
  }

  /** For a plugin that is unloaded while dsh runs on. */
  remove(): void {
    this.removed = true;
  }

  private check(session: DshSession): void {
    if (!this.removed && !this.approved.has(session)) throw new NotApproved();
  }

  private async withApproval<Result>(session: DshSession, work: () => Promise<Result>): Promise<Result> {
    this.approved.add(session);
    try {
      return await work();
    } finally {
      this.approved.delete(session);
    }
  }

  private guardPruner(pruner: Pruner): void {
    const gate = this;
    const { pruneSession } = pruner;
    pruner.pruneSession = function (session) {
      gate.check(session);
      return pruneSession.call(this, session);
    };
  }

  private guardEngine(engine: Engine): void {
    const gate = this;
    const { compactIfNeeded, compactNow, compactRegion } = engine;

    engine.compactRegion = async function (...given) {
      gate.check(given[2].session);
      return compactRegion.apply(this, given);
    };

    engine.compactIfNeeded = async function (...given) {
      const [{ session }, trigger, signal] = given;
      const compact = () => compactIfNeeded.apply(this, given);
      if (gate.removed) return compact();
      // This runs before every step. Whether there is pressure shows in the engine's reaching for a guarded step.
      if (trigger === "pressure") {
        try {
          return await compact();
        } catch (error) {
          if (!(error instanceof NotApproved)) throw error;
        }
      }
      const objection = await gate.ask(session, trigger === "pressure" ? trigger : "error", signal);
      return objection === null ? gate.withApproval(session, compact) : null;
    };

    engine.compactNow = async function (...given) {
      const [{ session }, signal] = given;
      const objection = gate.removed ? null : await gate.ask(session, "manual", signal);
      if (objection !== null) throw new Error(objection);
      return gate.withApproval(session, () => compactNow.apply(this, given));
    };
  }
}
