const TICK_MS = 50;

/**
 * A timeout that runs only while the agent is listening, and keeps its process alive meanwhile.
 * dsh blocks its event loop for seconds at boot, and a laptop sleeps; a plain timer would then fire
 * before the reply that is already in the pipe is read.
 */
export class Countdown {
  readonly #expire: () => void;
  #left = 0;
  #ticker: NodeJS.Timeout | undefined;

  constructor(expire: () => void) {
    this.#expire = expire;
  }

  /** Starts it, or starts it over. */
  start(ms: number): void {
    this.#left = ms;
    this.#ticker ??= setInterval(() => {
      this.#left -= TICK_MS;
      if (this.#left > 0) return;
      this.stop();
      this.#expire();
    }, TICK_MS);
  }

  stop(): void {
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}
