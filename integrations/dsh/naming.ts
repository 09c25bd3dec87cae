import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe, unsubscribe } from "node:diagnostics_channel";

const HEADER = "x-session-id";
/** Node's `fetch` announces each request here before it is sent. */
const CHANNEL = "undici:request:create";

interface Outgoing {
  /** Names and values, in turn. */
  headers: unknown[];
  addHeader(name: string, value: string): void;
}

/** dsh's adapter for custom providers sends no session id, and takes no header from a plugin. */
export class Naming {
  private readonly session = new AsyncLocalStorage<string>();

  private readonly name = (message: unknown): void => {
    const id = this.session.getStore();
    const { request } = message as { request: Outgoing };
    // An id that a header cannot hold would throw here, where nothing catches it.
    if (id === undefined || !/^[!-~]+$/.test(id)) return;
    const isNamed = request.headers.some((name, at) => at % 2 === 0 && `${name}`.toLowerCase() === HEADER);
    if (!isNamed) request.addHeader(HEADER, id);
  };

  constructor() {
    subscribe(CHANNEL, this.name);
  }

  /** The same chunks. Requests that are made to get them carry the session's id. */
  named(id: string, stream: () => AsyncIterable<unknown>): AsyncIterable<unknown> {
    const chunks = this.session.run(id, () => stream()[Symbol.asyncIterator]());
    const iterator = {
      next: () => this.session.run(id, () => chunks.next()),
      return: chunks.return?.bind(chunks),
    };
    return { [Symbol.asyncIterator]: () => iterator };
  }

  stop(): void {
    unsubscribe(CHANNEL, this.name);
  }
}
