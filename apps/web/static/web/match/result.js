// The standings of a match that is over, and what to do next.

/** @import { Game, Match, Schemas } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { get } from "../api.js";
import { matchLink, sitDown } from "../seating.js";
import { pause } from "../time.js";
import { action, hint, slot } from "../widgets.js";
import { place } from "../wording.js";
import { seatRow } from "./seats.js";

const RATING_POLLS = 8;

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function createResult(game, signal) {
  const element = html("section", { class: "card stack result", "aria-label": "Result" });
  const fill = slot(element);
  /** @type {readonly Schemas["SeatRating"][]} */
  let ratings = [];
  let hasAsked = false;
  /** @type {Match} */
  let shown;

  /** A worker tallies the ratings a moment after the end. */
  async function awaitRatings() {
    for (let polls = 0; polls < RATING_POLLS && ratings.length === 0; polls++) {
      await pause(polls && 200 * 2 ** polls, signal);
      ratings = (await get("/matches/{match_id}/ratings", { match_id: shown.id }, signal)).results;
    }
    update(shown);
  }

  /** @param {Match} match */
  function update(match) {
    shown = match;
    const { result } = match;
    element.hidden = !result;
    if (!result) return;
    if (match.rated && match.status === "finished" && !result.voided && !hasAsked) {
      hasAsked = true;
      awaitRatings().catch(() => {}); // The standings are whole without them.
    }
    fill([result, ratings, match.seats, match.rematch_id], () => [
      html("ol", { class: "seats" }, result.standings.map(standing)),
      result.voided && hint("Staff have voided this match, so it counts toward no rating."),
      ...nextSteps(match),
    ]);
  }

  /** @param {Schemas["Standing"]} standing */
  function standing({ seat, rank, score }) {
    const rating = ratings.find((each) => each.seat === seat);
    const row = seatRow(shown, seat, [
      html("span", {}, html("strong", {}, score), ` ${game.play.scoreUnit}`),
      shown.seats[seat].forfeited && html("small", {}, "forfeited"),
      rating && html("small", {}, ratingChange(rating)),
    ]);
    row.prepend(html("strong", { class: "place" }, place(rank)));
    return row;
  }

  return { element, update };
}

/** @param {Schemas["SeatRating"]} rating */
function ratingChange({ before, after }) {
  return `rating ${after} (${after < before ? "−" : "+"}${Math.abs(after - before)})`;
}

/** @param {Match} match */
function nextSteps({ id, you, rematch_id }) {
  const label = rematch_id ? "Join the rematch" : "Rematch";
  const rematch = you
    ? action(label, () => sitDown(`/matches/${id}/rematch`), { class: "primary" })
    : rematch_id && html("a", { class: "button", href: matchLink({ id: rematch_id }) }, "Rematch");
  const replay = html("a", { class: "button", href: `#/replays/${id}` }, "Replay");
  return [html("div", { class: "row" }, rematch, replay)];
}
