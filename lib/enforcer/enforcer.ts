import { LRUCache } from "lru-cache";
import type { Directive } from "@/lib/contract/directives";
import { type Abilities, rewrites } from "./abilities";
import type { Hooks, Outcome } from "./hooks";
import { statusOf } from "./link";
import type { Surroundings, Tracker } from "./tracker";

function isDue(tracker: Tracker, { rebuild, restore }: Directive): boolean {
  if (restore) return restore.when === "now";
  return rebuild?.when !== "next_user_turn" || tracker.rest !== undefined;
}

/** Brings sessions into line with their directives, one piece of work at a time for each. */
export class Enforcer {
  private readonly running = new Map<Tracker, Promise<void>>();
  private readonly again = new Set<Tracker>();
  /** Directives that this process has acked, or has left to another. */
  private readonly dealtWith = new LRUCache<string, "acked" | "left">({ max: 10_000 });

  /** How each repair that was tried on a call fared. */
  private readonly trials = new LRUCache<string, Outcome>({ max: 10_000 });

  constructor(
    private readonly around: Surroundings,
    private readonly abilities: Abilities,
    private readonly hooks: Hooks,
  ) {}

  /** Takes in a directive from the feed or from an ingest reply. */
  receive(tracker: Tracker, directive: Directive): void {
    const { id, kind, state, revision, newest } = directive;
    const known = tracker.pending.some((held) => held.id === id && held.revision === revision);
    if (known || this.dealtWith.get(id) === "acked") return;

    // These hold from now, even if the server cannot be reached again.
    if (state === "pending" || state === "applied") {
      const refuse = kind === "release" ? null : kind === "purge" ? "purged" : "quarantined";
      if (newest && !rewrites(kind)) tracker.ledger = { ...tracker.ledger, refuse };
      if (kind === "purge") tracker.forgetText(newest);
    }
    tracker.pending = tracker.pending.filter((held) => held.id !== id);
    if (state === "pending") tracker.pending.push(directive);
    void this.reconcile(tracker);
  }

  hasDue(tracker: Tracker): boolean {
    return tracker.pending.some((directive) => this.isActionable(tracker, directive));
  }

  /** The work that a call should wait for, if there is any. It never rejects. */
  workFor(tracker: Tracker): Promise<void> | undefined {
    const needed = this.around.link.responsive && (tracker.behind || this.hasDue(tracker));
    return this.running.get(tracker) ?? (needed ? this.reconcile(tracker) : undefined);
  }

  /** Starts on whatever has become due. */
  nudge(tracker: Tracker): void {
    if (this.around.link.responsive && this.hasDue(tracker)) void this.reconcile(tracker);
  }

  /** Looks the session up and applies what is due, again if that is under way. It never rejects. */
  reconcile(tracker: Tracker): Promise<void> {
    this.again.add(tracker);
    const work = this.running.get(tracker) ?? this.run(tracker);
    this.running.set(tracker, work);
    return work;
  }

  /** Acks a repair by what came of trying it. It never rejects. */
  conclude(tracker: Tracker, directiveId: string, outcome: Outcome): Promise<void> {
    this.trials.set(directiveId, outcome);
    return this.reconcile(tracker);
  }

  /** It concerns the agent's store, and no call. If the ack is lost, the watchdog asks again. It never rejects. */
  async forget(directive: Directive): Promise<void> {
    if (this.hooks.hasRun(directive)) return;
    const body = { ...(await this.hooks.run(directive)), enforcer: this.abilities.host };
    await this.around.link
      .call("POST /directives/:id/ack", { params: { id: directive.id }, body })
      .catch(() => {});
  }

  async idle(): Promise<void> {
    await Promise.all(this.running.values());
  }

  private async run(tracker: Tracker): Promise<void> {
    try {
      while (this.again.delete(tracker)) {
        await tracker.refresh();
        for (const directive of tracker.pending) {
          if (this.isActionable(tracker, directive)) await this.apply(tracker, directive);
        }
      }
    } catch {
      // The link has reported why. The session's next call, or the feed's next answer, tries again.
      tracker.behind = true;
      this.again.delete(tracker);
    }
    this.running.delete(tracker);
  }

  private isActionable(tracker: Tracker, directive: Directive): boolean {
    const dealt = this.dealtWith.get(directive.id);
    // One that was left to another becomes ours if the session turns up here.
    if (dealt === "acked" || (dealt === "left" && tracker.source === undefined)) return false;
    const { kind, reservedFor } = directive;
    if (reservedFor && reservedFor !== this.abilities.host) return false;
    if (kind === "locate" || kind === "forget" || !this.abilities.kinds().includes(kind)) return false;
    if (this.abilities.triesFirst(tracker, directive)) return this.trials.has(directive.id);
    return isDue(tracker, directive) || this.hooks.hasRun(directive);
  }

  private async apply(tracker: Tracker, directive: Directive): Promise<void> {
    const { id, kind } = directive;
    const { recorded } = tracker;
    const outcome = this.trials.get(id) ?? (await this.abilities.carryOut(tracker, directive));
    if (!outcome) return void this.dealtWith.set(id, "left");

    const rewritten = rewrites(kind) && outcome.state === "applied";
    const onTheWire = rewritten && !this.hooks.hasRun(directive);
    const body = { ...outcome, enforcer: this.abilities.host, at: tracker.boundary() };
    const claim = await this.around.outbox.inTurn(async () => {
      // A call with the old history would otherwise be put down to the new one.
      if (onTheWire && tracker.recorded !== recorded) return "overtaken";
      try {
        await this.around.link.call("POST /directives/:id/ack", { params: { id }, body });
        return "won";
      } catch (error) {
        if (statusOf(error) === 409) return "lost";
        throw error;
      }
    });

    if (claim === "won") this.dealtWith.set(id, "acked");
    if (claim === "won" && rewritten) {
      if (kind !== "excise") tracker.opensAt = body.at;
      if (onTheWire) void this.hooks.run(directive, true);
    }
    if (claim !== "overtaken") tracker.pending = tracker.pending.filter((held) => held.id !== id);
    if (claim !== "won" || rewrites(kind)) this.again.add(tracker);
  }
}
