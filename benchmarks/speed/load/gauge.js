/** What the tables share: their pace, and the figures of the current window. */

import { setTimeout as sleep } from "node:timers/promises";

/** @type {(samples: number[]) => {count: number, p50: number, p99: number, max: number}} */
export function summarize(samples) {
  const sorted = Float64Array.from(samples).sort();
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))] ?? 0;
  return { count: sorted.length, p50: at(0.5), p99: at(0.99), max: at(1) };
}

export class Gauge {
  /** Moves that an opponent has heard of, since the start. */
  total = 0;
  #samples = Gauge.#noSamples();
  #since = performance.now();

  static #noSamples = () => ({ move: [], resolve: [], refusal: [] });

  /** @type {(kind: "move" | "resolve" | "refusal", sentAt: number) => void} */
  record(kind, sentAt) {
    this.#samples[kind].push(performance.now() - sentAt);
    if (kind === "move") this.total += 1;
  }

  /** End the window, and start the next. */
  read() {
    const [samples, since] = [this.#samples, this.#since];
    this.#samples = Gauge.#noSamples();
    this.#since = performance.now();
    const kinds = Object.entries(samples).map(([kind, some]) => [kind, summarize(some)]);
    return {
      seconds: (this.#since - since) / 1000,
      total: this.total,
      ...Object.fromEntries(kinds),
    };
  }
}

/**
 * Gives a function that waits for a table's next move, as a Poisson process. 0 means no waiting.
 * @type {(movesPerSecond: number) => () => Promise<void> | undefined}
 */
export function pacer(movesPerSecond) {
  let due = performance.now();
  return () => {
    if (!movesPerSecond) return;
    const now = performance.now();
    due = Math.max(due, now - 1000) - (Math.log(1 - Math.random()) * 1000) / movesPerSecond;
    return due > now ? sleep(due - now) : undefined;
  };
}
