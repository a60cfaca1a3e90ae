// The server's clock, and waiting.

const LONGEST_DELAY_MS = 3000;

/** @type {number | null} */
let offset = null;

/**
 * A reading is late by its time on the way, so the highest is the best, unless a clock was set.
 * @param {string} now
 */
export function noteServerTime(now) {
  const reading = Date.parse(now) - Date.now();
  if (offset === null || reading > offset || reading < offset - LONGEST_DELAY_MS) offset = reading;
}

/**
 * Milliseconds until a moment, by the server's clock.
 * @param {string} moment
 */
export function until(moment) {
  return Date.parse(moment) - Date.now() - (offset ?? 0);
}

/**
 * Waits, but no longer than until the network or the visitor comes back.
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function pause(milliseconds, signal) {
  signal?.throwIfAborted();
  const waiting = new AbortController();
  await new Promise((wake) => {
    const timer = setTimeout(wake, milliseconds);
    waiting.signal.addEventListener("abort", () => clearTimeout(timer));
    addEventListener("online", wake, waiting);
    document.addEventListener("visibilitychange", wake, waiting);
    signal?.addEventListener("abort", wake, waiting);
  });
  waiting.abort();
  signal?.throwIfAborted();
}

/**
 * How long to wait after so many failures: up to 4 s, spread so that clients do not return as one.
 * @param {number} failures
 */
export function backoff(failures) {
  return Math.min(250 * 2 ** failures, 4000) * (0.5 + Math.random() / 2);
}

/**
 * Does the work again and again while the page is seen, until `signal` aborts.
 * @param {() => unknown} work
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function repeat(work, milliseconds, signal) {
  try {
    for (;;) {
      await pause(milliseconds, signal);
      if (!document.hidden) await work();
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
