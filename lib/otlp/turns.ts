import { Refusal } from "@/lib/runtime/errors";

/** Lets a few requests write at a time, so that a flood leaves the database's other connections to operators. */
export class Turns {
  private readonly waiting: (() => void)[] = [];

  constructor(
    private free: number,
    private readonly mostWaiting: number,
  ) {}

  async take<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.free > 0) this.free--;
    else if (this.waiting.length < this.mostWaiting) await new Promise<void>((go) => this.waiting.push(go));
    else throw new Refusal("overloaded", "Too many spans are waiting for the database. Send these again.", 1);
    try {
      return await work();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.free++;
    }
  }
}
