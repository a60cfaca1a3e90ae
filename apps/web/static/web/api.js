// Calls the public API, and tries again wherever that is safe.

/** @import { Body, Method, Reply, Route, Schemas } from "./contract.js" */
/** @typedef {Record<string, string | number | null | undefined>} Parameters */

import { recall, remember } from "./storage.js";
import { backoff, noteServerTime, pause } from "./time.js";

const PATIENCE_MS = 15_000;
const TRIES_FOR_A_CLICK = 3;

/** Fires `offline`, `online`, and `signed-out` when the server no longer knows the token. */
export const link = new EventTarget();
let reachable = true;

/** The address names nothing that the server has. */
export class Missing extends Error {}

/** The server said no. */
export class Refusal extends Error {
  /** @param {Schemas["ProblemDetails"]} problem */
  constructor(problem, retryAfterMs = 0) {
    super(problem.detail);
    this.retryAfterMs = retryAfterMs;
    this.problem = problem;
  }
}

/** The server did not say yes or no, so the same request may be sent again. */
export class NoAnswer extends Error {
  constructor(retryAfterMs = 0) {
    super("The server cannot be reached. Try again in a moment.");
    this.retryAfterMs = retryAfterMs;
  }
}

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {boolean} now */
export function noteReachable(now) {
  if (reachable === now) return;
  reachable = now;
  link.dispatchEvent(new Event(now ? "online" : "offline"));
}

/**
 * Parameters fill the route's `{names}`, and the rest make the query.
 * @param {string} route
 * @param {Parameters} parameters
 */
export function address(route, parameters = {}) {
  const query = new URLSearchParams();
  let path = `/api/v1${route}`;
  for (const [name, value] of Object.entries(parameters)) {
    if (value === null || value === undefined) continue;
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else query.set(name, String(value));
  }
  return query.size ? `${path}?${query}` : path;
}

/**
 * One try. Gives a response that succeeded, with its body unread.
 * @param {string} url
 * @param {RequestInit & {headers?: Record<string, string>}} request
 */
export async function open(url, request) {
  const token = recall("token");
  const headers = { ...request.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...request, headers, cache: "no-store" }).catch(() => null);
  if (request.signal?.reason?.name === "AbortError") throw request.signal.reason;
  const answered = response !== null && response.status <= 500;
  noteReachable(answered);
  const retryAfterMs = Number(response?.headers.get("Retry-After")) * 1000 || 0;
  if (!answered) throw new NoAnswer(retryAfterMs);
  if (response.ok) return response;
  const problem = await response.json().catch(() => {
    throw new NoAnswer();
  });
  if (problem.code === "not_authenticated" && token && token === recall("token")) {
    remember("token", null);
    link.dispatchEvent(new Event("signed-out"));
  }
  throw new Refusal(problem, retryAfterMs);
}

/**
 * Sends until there is an answer, `tries` are used up, or `signal` aborts.
 * @param {Method} method
 * @param {string} url
 * @param {{body?: unknown, signal?: AbortSignal, tries?: number}} options
 */
export async function send(method, url, { body, signal, tries = TRIES_FOR_A_CLICK }) {
  /** @type {Record<string, string>} */
  const headers = method === "post" ? { "Idempotency-Key": randomHex() } : {};
  if (body) headers["Content-Type"] = "application/json";
  const request = { method: method.toUpperCase(), headers, body: JSON.stringify(body) };
  for (let failures = 1; ; failures++) {
    const limits = [AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])];
    try {
      return await read(await open(url, { ...request, signal: AbortSignal.any(limits) }));
    } catch (error) {
      signal?.throwIfAborted();
      // Someone who clicked is told of a rate limit. Work that never gives up waits it out.
      const isLimited = error instanceof Refusal && error.problem.code === "rate_limited";
      const mayRetry = error instanceof NoAnswer || (isLimited && tries === Infinity);
      if (!mayRetry || failures >= tries) throw error;
      await pause(Math.max(error.retryAfterMs, backoff(failures)), signal);
    }
  }
}

/** @param {Response} response */
async function read(response) {
  if (response.status === 204) return null;
  const reply = await response.json().catch(() => {
    throw new NoAnswer();
  });
  const now = reply.now ?? reply.results?.[0]?.now;
  if (now) noteServerTime(now);
  return reply;
}

/**
 * Reads. With a signal it waits out any outage, until that aborts.
 * @template {Route<"get">} R
 * @param {R} route
 * @param {Parameters} [parameters]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Reply<"get", R>>}
 */
export function get(route, parameters, signal) {
  return send("get", address(route, parameters), signal ? { signal, tries: Infinity } : {});
}

/**
 * @template {Exclude<Method, "get">} M
 * @template {Route<M>} R
 * @param {M} method
 * @param {R} route
 * @param {Parameters} [parameters]
 * @param {Body<M, R>} [body]
 * @returns {Promise<Reply<M, R>>}
 */
export function write(method, route, parameters, body) {
  return send(method, address(route, parameters), { body });
}
