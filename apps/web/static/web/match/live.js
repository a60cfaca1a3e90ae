// A match that has begun: the game's own board and controls, and all that surrounds them.

/** @import { Game } from "../contract.js" */
/** @import { Feed } from "./feed.js" */

import { seatNames } from "/static/matches/story.js";
import { clearNotice, explain, notify } from "../notices.js";
import { until } from "../time.js";
import { createChronicle } from "./chronicle.js";
import { Courier } from "./courier.js";
import { createExtras } from "./extras.js";
import { matchLayout } from "./layout.js";
import { createResult } from "./result.js";
import { createSeats } from "./seats.js";
import { createStatus } from "./status.js";

/**
 * @param {Game} game
 * @param {Feed} feed
 */
export function createLive(game, feed) {
  const courier = new Courier(game, feed, { changed: update, failed });
  const play = game.play.createPlay({ send });
  const chronicle = createChronicle(game);
  const status = createStatus(game, chronicle.latest);
  const result = createResult(game, feed.signal);
  const seats = createSeats();
  const extras = createExtras(game, feed);
  const element = matchLayout(game, {
    role: feed.match.you ? "" : "Watching",
    back: "#/",
    top: [status.element, result.element],
    play: play.element,
    side: [chronicle.element, seats.element, extras.element],
  });
  let seen = feed.match.seq;
  let opening = 0;
  /** @type {unknown[]} */
  let drawn = [];

  function update() {
    const { match, signal } = feed;
    if (signal.aborted) return;
    const wait = match.you?.prompt ? until(match.you.prompt.opens_at) : null;
    clearTimeout(opening);
    if (wait !== null && wait > 0) opening = setTimeout(update, wait);
    const canMove = wait !== null && wait <= 0 && !courier.busy;
    const log = feed.log.slice(0, match.seq);
    const names = seatNames(match);
    // A view often comes twice, by stream and as an answer. Drawn again, it would cut animations.
    const facts = [JSON.stringify({ ...match, now: null }), canMove];
    if (facts.some((fact, index) => fact !== drawn[index])) {
      play.update({ match, names, log, fresh: match.seq - seen }, canMove);
    }
    [drawn, seen] = [facts, match.seq];
    element.dataset.canMove = String(canMove);
    status.update(match, courier.busy);
    chronicle.update(log, names);
    for (const part of [result, seats, extras]) part.update(match);
  }

  /** @param {object} body */
  function send(body) {
    clearNotice();
    courier.send(body);
  }

  /** @param {unknown} error */
  function failed(error) {
    notify(explain(error));
    // If this fails too, so does the feed's own next request, which reports it.
    feed.refresh().catch(() => {});
  }

  courier.resume();
  return { element, update };
}
