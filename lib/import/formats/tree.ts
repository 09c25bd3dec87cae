import type { Said, Transcript } from "./transcript";

/** A record, and what it did to the history of its branch. */
export interface Step {
  key: string;
  parent: Step | undefined;
  depth: number;
  added: readonly Said[];
  removed: readonly Said[];
}

/** Steps are many, so they share this, and their lists have no room to spare. */
const NONE: readonly Said[] = [];
/** How far back a conversation can return. It bounds the memory that a long log takes. */
const STEPS_KEPT = 50_000;

/** The history that the model sees, in a log whose conversation can go back and continue from an earlier record. */
export class Tree {
  private readonly steps = new Map<string, Step>();
  private readonly history = new Set<Said>();
  private leaf: Step | undefined;

  constructor(private readonly transcript: Transcript) {}

  get messages(): Said[] {
    return [...this.history];
  }

  get end(): Step | undefined {
    return this.leaf;
  }

  stepAt(key: unknown): Step | undefined {
    return typeof key === "string" ? this.steps.get(key) : undefined;
  }

  /** The current branch from its end back to `first`. Empty if that is not on it. */
  branchSince(first: Step | undefined): Step[] {
    const branch: Step[] = [];
    for (let step = this.leaf; first && step && step.depth >= first.depth; step = step.parent)
      branch.push(step);
    return branch.at(-1) === first ? branch : [];
  }

  /** Starts a step at the end of the current branch. */
  grow(key: string): void {
    this.growFrom(this.leaf, key);
  }

  /** A step that starts elsewhere leaves the current branch as it is. */
  growFrom(parent: Step | undefined, key: string): void {
    const step = { key, parent, depth: (parent?.depth ?? 0) + 1, added: NONE, removed: NONE };
    this.steps.set(key, step);
    if (parent === this.leaf) this.leaf = step;
    if (this.steps.size >= 2 * STEPS_KEPT) this.forgetOldest();
  }

  add(messages: Said[]): void {
    if (!this.leaf || messages.length === 0) return;
    this.leaf.added = this.leaf.added.concat(messages);
    this.exchange(NONE, messages);
  }

  remove(type: "compaction" | "eviction", messages: Said[]): void {
    if (!this.leaf) return;
    const gone = messages.filter((said) => this.history.delete(said));
    this.leaf.removed = this.leaf.removed.concat(gone);
    this.transcript.remove(this.leaf.key, type, gone);
  }

  /** Makes `target` the end of the current branch, on behalf of the record `key`. Undefined is before the first step. */
  returnTo(target: Step | undefined, key: string): void {
    if (target === this.leaf) return;
    const before = new Set(this.history);
    const ahead: Step[] = [];
    for (let [left, right] = [this.leaf, target]; left !== right; ) {
      if (left && left.depth >= (right?.depth ?? 0)) {
        this.exchange(left.added, left.removed);
        left = left.parent;
      } else if (right) {
        ahead.push(right);
        right = right.parent;
      }
    }
    if (!target) this.history.clear();
    for (const { added, removed } of ahead.reverse()) this.exchange(removed, added);
    this.leaf = target;

    const abandoned = [...before].filter((said) => !this.history.has(said));
    this.transcript.remove(`${key}:branch`, "eviction", abandoned);
    this.transcript.revive(
      key,
      this.messages.filter((said) => !before.has(said)),
    );
  }

  /** Their messages stay in the history until something removes them. */
  private forgetOldest(): void {
    for (const [key, step] of this.steps) {
      if (this.steps.size <= STEPS_KEPT) return;
      this.steps.delete(key);
      step.parent = undefined;
    }
  }

  private exchange(leaving: readonly Said[], entering: readonly Said[]): void {
    for (const said of leaving) this.history.delete(said);
    for (const said of entering) this.history.add(said);
  }
}
