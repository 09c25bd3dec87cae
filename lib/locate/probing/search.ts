import type { Impasse } from "@/lib/contract/locate";
import { fewest } from "./bisect";
import { Evidence, type Oracle, Stuck } from "./evidence";
import { type Allowance, allowancesFor, MOST_PROBES, type Ranking } from "./limits";

export interface Lineup<Part> extends Ranking<Part> {
  /** For the whole of a message: its attachments, if those are a part of their own. */
  lesserOf(part: Part): Part | undefined;
}

export interface Terms {
  budget: number;
  /** Nothing is found until it is confirmed, even if that takes one culprit past its limit. */
  thorough: boolean;
  /** Hears how many parts may still be the next culprit. */
  onNarrowed?(candidates: number): void;
}

export interface Conclusion<Part> {
  probes: number;
  /** With an impasse, they are only leads. */
  culprits: Part[];
  together: boolean;
  confirmed: boolean;
  impasse: Impasse | null;
}

/** Half are to be accepted and half refused, so at any rate of random refusals all agree at most once in 256. */
export const CONFIRMATIONS = 8;
/** A refusal that takes more than this is a score over the whole history, and naming them helps nobody. */
const MOST_PARTNERS = 3;

class Search<Part> {
  readonly evidence: Evidence<Part>;
  culprits: Part[] = [];
  together = false;
  confirmed = false;
  /** Bisection has ended, and no answer has gone against it. */
  private isNamed = false;
  private readonly allowances: Map<Part, Allowance>;

  constructor(
    private readonly lineup: Lineup<Part>,
    oracle: Oracle<Part>,
    private readonly terms: Terms,
  ) {
    this.evidence = new Evidence(oracle, terms.budget);
    this.allowances = allowancesFor(lineup);
  }

  async run(): Promise<void> {
    const { evidence, lineup } = this;
    for await (const part of this.fewest(lineup.parts, (parts) => evidence.passesWithout(parts))) {
      this.culprits.push(part);
      // Only a stated limit is worth leaving a second culprit unsought.
      const isDue = evidence.probes === this.limit && Object.values(MOST_PROBES).includes(this.limit);
      if (isDue && !evidence.failedWithout([part])) break;
    }
    await this.spareInnocentText();
    this.isNamed = true;

    const { culprits } = this;
    const [culprit, another] = culprits;
    if (culprit === undefined) throw new Stuck("accepted");
    if (another !== undefined)
      return this.confirm(culprits, ...culprits.map((kept) => culprits.filter((part) => part !== kept)));
    if (evidence.sawRefusal && evidence.probes >= this.limit) return;
    if (!(await this.isRefusedWithOnly([culprit]))) return this.findPartners(culprit);
    await this.confirm(culprits, this.allBut(culprits));
  }

  /** Whether the finding holds even if no more probes can be sent. */
  get stands(): boolean {
    return this.confirmed || (this.isNamed && this.evidence.sawRefusal && !this.terms.thorough);
  }

  /** Only a lone culprit has one, short of the budget. */
  private get limit(): number {
    const [culprit, another] = this.culprits;
    const isLone = culprit !== undefined && another === undefined && !this.together && !this.terms.thorough;
    return (isLone ? this.allowances.get(culprit)?.limit : undefined) ?? Number.POSITIVE_INFINITY;
  }

  private fewest(parts: Part[], holds: (parts: Part[]) => Promise<boolean>): AsyncGenerator<Part> {
    return fewest(parts, {
      holds,
      weightOf: (part) => this.allowances.get(part)?.share ?? 0,
      onNarrowed: (candidates) => this.terms.onNarrowed?.(candidates),
    });
  }

  private async spareInnocentText(): Promise<void> {
    for (const culprit of this.culprits) {
      const lesser = this.lineup.lesserOf(culprit);
      if (lesser === undefined) continue;
      const milder = [...new Set(this.culprits.map((part) => (part === culprit ? lesser : part)))];
      if (await this.evidence.passesWithout(milder)) this.culprits = milder;
    }
  }

  /**
   * Bisection believes every answer, so a provider that wavers would have it blame the innocent. By turns, the request
   * must be accepted without `cure`, and refused without each of `noCures`.
   */
  private async confirm(cure: Part[], ...noCures: Part[][]): Promise<void> {
    const { evidence } = this;
    let expectsAcceptance = evidence.isAcceptanceRarer;
    for (let check = 0; check < Math.max(CONFIRMATIONS, 2 * noCures.length); check++) {
      if (evidence.probes >= this.limit) return;
      const leftOut = expectsAcceptance ? cure : (noCures[(check >> 1) % noCures.length] ?? []);
      if ((await evidence.ask(leftOut)) !== expectsAcceptance) throw new Stuck("contradiction");
      expectsAcceptance = !expectsAcceptance;
    }
    this.confirmed = true;
  }

  private allBut(parts: Part[]): Part[] {
    const { lineup } = this;
    const kept = new Set<Part | undefined>(parts);
    return lineup.parts.filter((part) => !kept.has(part) && !kept.has(lineup.lesserOf(part)));
  }

  private async isRefusedWithOnly(parts: Part[]): Promise<boolean> {
    return !(await this.evidence.passesWithout(this.allBut(parts)));
  }

  private async findPartners(culprit: Part): Promise<void> {
    const { evidence, lineup } = this;
    this.isNamed = false;
    if (await evidence.ask([])) throw new Stuck(evidence.sawRefusal ? "contradiction" : "accepted");
    this.isNamed = true;
    this.together = true;
    // Before the partners are sought, since leaving this one out is a cure whether or not they are named.
    await this.confirm([culprit], []);

    const partners: Part[] = [];
    const others = lineup.parts.filter((part) => part !== culprit);
    for await (const part of this.fewest(others, (parts) => this.isRefusedWithOnly([culprit, ...parts])))
      if (partners.push(part) > MOST_PARTNERS) return;
    this.culprits.push(...partners);
  }
}

/** Finds what a refused request passes without. */
export async function findCulprits<Part>(
  lineup: Lineup<Part>,
  oracle: Oracle<Part>,
  terms: Terms,
): Promise<Conclusion<Part>> {
  const search = new Search(lineup, oracle, terms);
  let impasse: Impasse | null = null;
  try {
    await search.run();
  } catch (error) {
    if (!(error instanceof Stuck)) throw error;
    if (!search.stands || error.impasse === "contradiction") impasse = error.impasse;
  }
  const { evidence, culprits, together, confirmed } = search;
  const discredited = impasse === "contradiction" || impasse === "accepted";
  return { probes: evidence.probes, culprits: discredited ? [] : culprits, together, confirmed, impasse };
}
