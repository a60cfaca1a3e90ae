// Delivers a player's move exactly once. The move is stored with its turn before it is sent, and
// sent until the server answers, across reloads. The server knows a repeat by that turn.

/** @import { Game } from "../contract.js" */
/** @import { Feed } from "./feed.js" */
/** @typedef {{route: string, body: {turn: number}}} Parcel */

import { address, Refusal, send } from "../api.js";
import { recall, remember } from "../storage.js";
import { pause, until } from "../time.js";

const SHORTEST_WAIT_MS = 50;

export class Courier {
  /** @type {Parcel | null} */
  #parcel = null;

  /**
   * @param {Game} game
   * @param {Feed} feed
   * @param {{changed(): void, failed(error: unknown): void}} listener
   */
  constructor(game, feed, listener) {
    this.game = game;
    this.feed = feed;
    this.listener = listener;
    const { id, seats, you } = feed.match;
    this.storageKey = `move.${id}.${you && seats[you.seat].player?.id}`;
  }

  /** Whether an answer to the current prompt is on its way. */
  get busy() {
    return this.#parcel !== null && this.#parcel.body.turn === this.feed.match.you?.prompt?.turn;
  }

  /** Takes up the move that an earlier page did not see through. */
  resume() {
    const stored = recall(this.storageKey);
    if (stored) this.#carry(JSON.parse(stored));
  }

  /** @param {object} body */
  send(body) {
    const prompt = this.feed.match.you?.prompt;
    const route = this.game.moves.find(({ move }) => move === prompt?.move)?.route;
    if (!prompt || !route || this.busy) return;
    const parcel = { route, body: { ...body, turn: prompt.turn } };
    remember(this.storageKey, JSON.stringify(parcel));
    this.#carry(parcel);
  }

  /** @param {Parcel} parcel */
  async #carry(parcel) {
    this.#parcel = parcel;
    this.listener.changed();
    try {
      await this.feed.offer(await this.#deliver(parcel));
    } catch (error) {
      if (this.feed.signal.aborted) return;
      this.listener.failed(error);
    }
    if (this.#parcel !== parcel) return;
    this.#parcel = null;
    remember(this.storageKey, null);
    this.listener.changed();
  }

  /** @param {Parcel} parcel */
  async #deliver({ route, body }) {
    const { match, signal } = this.feed;
    const url = address(`/${match.game}/matches/${match.id}/${route}`);
    for (;;) {
      try {
        return await send("post", url, { body, signal, tries: Infinity });
      } catch (error) {
        const opensAt = error instanceof Refusal && error.problem.opens_at;
        if (!opensAt) throw error;
        await pause(Math.max(until(opensAt), SHORTEST_WAIT_MS), signal);
      }
    }
  }
}
