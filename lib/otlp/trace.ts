import type { Usage } from "@/lib/contract/events";
import { digest } from "@/lib/protocols/hash";
import { itemsOf, type Naming, type Sighting, type Step } from "./step";

/** What is remembered of a span. Never an agent's text, so not its label. */
export interface Node extends Omit<Naming, "label"> {
  id: string;
  /** Null for the root. */
  up: string | null;
  kind?: "call" | "tool";
  /** Of a call: whether it showed its messages, and what tells its reply from any other. */
  shown?: boolean;
  reply?: string;
  /** It went to the trace's own session, so later spans need not wait for another. */
  unnamed?: true;
}

const MOST_NODES = 2000;
const MOST_ANCESTORS = 200;

function nodeOf({ spanId, parentId, naming: { label: _, ...naming }, work }: Sighting): Node {
  const node: Node = { id: spanId, up: parentId, kind: work?.kind, ...naming };
  if (work?.kind !== "call") return node;
  const reply = work.responseId && digest(`${work.responseId} ${JSON.stringify(work.usage)}`);
  return { ...node, shown: itemsOf(work).length > 0, reply };
}

/** The spans of one trace that have arrived so far, in any order. */
export class Trace {
  private readonly nodes: Map<string, Node>;
  private readonly arrived = new Map<string, Sighting>();
  /** For each model call, the model calls inside it with no tool in between. */
  private readonly inner = new Map<string, Node[]>();
  private readonly known: Set<string>;
  private readonly parents = new Set<string | null>();
  private readonly named: Node[] = [];
  private readonly replies = new Map<string, Node>();
  private unnamed = false;

  constructor(remembered: Node[], arriving: Sighting[]) {
    this.nodes = new Map(remembered.map((node) => [node.id, node]));
    this.known = new Set(this.nodes.keys());
    for (const sighting of arriving) {
      if (!this.nodes.has(sighting.spanId)) this.nodes.set(sighting.spanId, nodeOf(sighting));
      this.arrived.set(sighting.spanId, sighting);
    }
    for (const node of this.nodes.values()) this.index(node);
  }

  private index(node: Node): void {
    this.parents.add(node.up);
    if (node.unnamed) this.unnamed = true;
    if (node.session) this.named.push(node);
    if (node.kind !== "call") return;
    if (node.reply && !this.replies.has(node.reply)) this.replies.set(node.reply, node);
    for (const { id } of this.wrappersOf(node.up)) {
      const inside = this.inner.get(id) ?? [];
      this.inner.set(id, inside);
      inside.push(node);
    }
  }

  /** Nearest first, as far as they have arrived. */
  private ancestry(parentId: string | null): Node[] {
    const line: Node[] = [];
    let node = this.nodes.get(parentId ?? "");
    for (; node && line.length < MOST_ANCESTORS; node = this.nodes.get(node.up ?? "")) line.push(node);
    return line;
  }

  private wrappersOf(parentId: string | null): Node[] {
    const line = this.ancestry(parentId);
    const tool = line.findIndex(({ kind }) => kind === "tool");
    return line.slice(0, tool === -1 ? undefined : tool).filter(({ kind }) => kind === "call");
  }

  /** The latest ones. */
  remembered(): Node[] {
    return [...this.nodes.values()].slice(-MOST_NODES);
  }

  /** The step as it should count, or null if it is a resend, or another span has said all that it does. */
  once(step: Step): Step | null {
    const { spanId, parentId, work } = step;
    if (this.known.has(spanId)) return null;
    if (work.kind === "tool") return work.output.length > 0 ? step : null;

    const twin = this.replies.get(this.nodes.get(spanId)?.reply ?? "");
    const others = [
      // The innermost span is nearest to the provider, unless the one around it arrived first and was counted.
      ...(this.inner.get(spanId) ?? []),
      ...this.wrappersOf(parentId).filter(({ id }) => this.known.has(id) && this.wasCounted(id)),
      ...(twin && twin.id !== spanId && !this.inner.has(twin.id) ? [twin] : []),
    ];
    if (others.length === 0)
      return { ...step, work: { ...work, usage: work.usage ?? this.usageAround(step) } };
    return others.some(({ shown }) => shown) ? null : { ...step, work: { ...work, counted: true } };
  }

  /** A client that streams may not see the usage that the framework around it does. */
  private usageAround({ parentId }: Step): Usage | undefined {
    const wrapper = this.wrappersOf(parentId).find(({ id }) => this.inner.get(id)?.length === 1);
    const work = this.arrived.get(wrapper?.id ?? "")?.work;
    return work?.kind === "call" ? work.usage : undefined;
  }

  private wasCounted(id: string): boolean {
    return !this.inner.get(id)?.some((node) => this.known.has(node.id));
  }

  /** A session named elsewhere in the trace. While spans are missing, only if none can be expected to differ. */
  private neighbour(complete: boolean): Node | undefined {
    const latest = this.named.at(-1);
    if (complete) return latest;
    const isAlone = this.named.every(
      ({ id, session }) => session === latest?.session && !this.parents.has(id),
    );
    return isAlone ? latest : undefined;
  }

  /**
   * The step with all that its ancestors say of its session. It has no `session` while one may yet be named,
   * unless this is its `last` chance.
   */
  place(step: Step, last: boolean): Step {
    const line = this.ancestry(step.parentId);
    const complete = last || this.unnamed || [step.parentId, ...line.map(({ up }) => up)].includes(null);
    const own = { id: step.spanId, ...step.naming };
    const namer = [own, ...line].find(({ session }) => session) ?? this.neighbour(complete);
    const session = namer?.session ?? (complete ? step.traceId : undefined);
    const node = this.nodes.get(step.spanId);
    if (node && (last || this.unnamed) && !namer) node.unnamed = true;

    // What lies above another session's span describes that one.
    const foreign = line.findIndex((node) => node.session && node.session !== session);
    const ours = line.slice(0, foreign === -1 ? undefined : foreign);
    const naming: Naming = { ...step.naming, session };
    for (const { id, channel, subject, parent } of namer ? [...ours, namer] : ours) {
      naming.channel ??= channel;
      naming.subject ??= subject;
      naming.parent ??= parent;
      naming.label ??= this.arrived.get(id)?.naming.label;
    }
    naming.parent ??= line[foreign]?.session;

    // Work inside a tool has a history of its own, unless it is a whole session that the tool started.
    const tool = ours.findIndex(({ kind, up }) => kind === "tool" && up !== null);
    const aside = tool !== -1 && (!namer || ours.slice(tool).some((node) => node.session));
    if (!aside) return { ...step, naming };
    const { work } = step;
    return {
      ...step,
      naming,
      work: work.kind === "call" ? { ...work, side: true } : { ...work, output: [] },
    };
  }
}
