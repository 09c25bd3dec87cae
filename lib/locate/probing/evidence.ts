import type { Impasse } from "@/lib/contract/locate";

/** Sends the request without these parts, and gives whether it was accepted. It throws `Stuck` if it cannot tell. */
export type Oracle<Part> = (leftOut: Part[]) => Promise<boolean>;

export class Stuck extends Error {
  constructor(readonly impasse: Impasse) {
    super(impasse);
  }
}

/** The answers so far. What follows from them is not asked again: leaving more out never makes a request worse. */
export class Evidence<Part> {
  probes = 0;
  private readonly passed: Part[][] = [];
  private readonly failed: Set<Part>[] = [];

  constructor(
    private readonly oracle: Oracle<Part>,
    private readonly budget: number,
  ) {}

  get sawRefusal(): boolean {
    return this.failed.length > 0;
  }

  /** A provider that refuses at random, at whatever rate, is less likely to give the answer that it has given less. */
  get isAcceptanceRarer(): boolean {
    return this.passed.length < this.failed.length;
  }

  failedWithout(parts: Part[]): boolean {
    return this.failed.some((known) => parts.every((part) => known.has(part)));
  }

  async passesWithout(parts: Part[]): Promise<boolean> {
    const leftOut = new Set(parts);
    if (this.passed.some((known) => known.every((part) => leftOut.has(part)))) return true;
    return !this.failedWithout(parts) && this.ask(parts);
  }

  /** Sends the probe even if its answer seems known. */
  async ask(parts: Part[]): Promise<boolean> {
    if (this.probes >= this.budget) throw new Stuck("budget");
    this.probes++;
    const passes = await this.oracle(parts);
    if (passes) this.passed.push(parts);
    else this.failed.push(new Set(parts));
    return passes;
  }
}
