import { performance } from 'node:perf_hooks';

const ALLOWANCE_MS = 750;
/** A healthy round trip costs nothing, however many a long turn makes. */
const FREE_MS = 2;
/** Lets a turn of many hours outlast the odd stall of a busy machine. */
const REFILL_PER_MS = 0.005;

/** Bounds how long one turn waits for the engine in all. Past that, replies are used only if they come in time. */
export class WaitBudget {
  #left = ALLOWANCE_MS;
  #refilledAt = performance.now();
  readonly #onExhausted: () => void;

  constructor(onExhausted: () => void) {
    this.#onExhausted = onExhausted;
  }

  remains(): boolean {
    const now = performance.now();
    this.#left = Math.min(ALLOWANCE_MS, this.#left + (now - this.#refilledAt) * REFILL_PER_MS);
    this.#refilledAt = now;
    return this.#left > FREE_MS;
  }

  /** Resolves to undefined if the reply fails or is late. */
  wait<T>(reply: Promise<T>): Promise<T | undefined> {
    const idleBefore = performance.nodeTiming.idleTime;
    if (!this.remains()) {
      reply.catch(() => {});
      return Promise.resolve(undefined);
    }
    return new Promise((resolve) => {
      let settled = false;
      const settle = (value: T | undefined, late = false): void => {
        if (settled) return;
        settled = true;
        clearTimeout(timer);
        // While the agent is busy with other sessions, it is not the engine that holds this one up.
        const waited = performance.nodeTiming.idleTime - idleBefore;
        this.#left = late ? 0 : this.#left - Math.max(0, waited - FREE_MS);
        if (this.#left <= FREE_MS) this.#onExhausted();
        resolve(value);
      };
      // If the agent itself was busy, the reply is already in the pipe: let it be read first.
      const timer = setTimeout(() => setImmediate(settle, undefined, true), this.#left + FREE_MS);
      reply.then(settle, () => settle(undefined));
    });
  }
}
