/** A request that stays open while a loop goes on with other work. */
export class LongPoll<Reply> {
  private isOpen = false;
  private outcome: PromiseSettledResult<Reply> | undefined;

  constructor(private readonly request: () => Promise<Reply>) {}

  keepOpen(): void {
    if (this.isOpen) return;
    this.isOpen = true;
    void Promise.allSettled([this.request()]).then(([outcome]) => {
      this.outcome = outcome;
    });
  }

  /** The reply, once, if it has come. Throws what the request threw. */
  take(): Reply | undefined {
    const { outcome } = this;
    if (!outcome) return undefined;
    this.isOpen = false;
    this.outcome = undefined;
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }
}
