// A match, one entry of its log at a time. Once it is over, nothing in it is hidden.

/** @import { Game, Match, Screen, Visit } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { seatNames } from "/static/matches/story.js";
import { get, Missing } from "../api.js";
import { loadGame } from "../games.js";
import { createChronicle } from "../match/chronicle.js";
import { Feed } from "../match/feed.js";
import { matchLayout } from "../match/layout.js";
import { askToReport, mayReport } from "../match/report.js";
import { createSeats } from "../match/seats.js";
import { createStepper } from "../match/stepper.js";
import { explain, notify } from "../notices.js";
import { matchLink } from "../seating.js";
import { action } from "../widgets.js";

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function replayScreen({ path: [id], query, signal }) {
  const feed = await Feed.load(id || "-", signal);
  const start = feed.log.find(({ type }) => type === "start");
  if (!start) throw new Missing();
  const game = await loadGame(feed.match.game, signal);
  const { draw, ...parts } = createScenery(game, feed, start.seq);
  let wanted = start.seq;
  let shown = 0;
  let isLoading = false;

  /** Dragging asks for many positions. One is loaded at a time, and it is the latest. */
  async function catchUp() {
    while (shown !== wanted) {
      const at = wanted;
      draw(await get("/matches/{match_id}", { match_id: id, at }, signal), at === shown + 1);
      shown = at;
    }
  }

  /** @param {number} seq */
  async function seek(seq) {
    wanted = seq;
    if (isLoading) return;
    isLoading = true;
    await catchUp().catch((error) => signal.aborted || notify(explain(error)));
    isLoading = false;
    if (!signal.aborted) history.replaceState(null, "", `#/replays/${id}?at=${shown}`);
  }

  const stepper = createStepper({ first: start.seq, last: feed.match.seq, seek }, signal);
  await stepper.goTo(Number.parseInt(query.get("at") ?? "", 10) || start.seq);
  const top = [parts.caption, stepper.element];
  if (mayReport(feed.match)) {
    parts.side.push(action("Report this move", () => askToReport(feed.match, shown)));
  }
  const element = matchLayout(game, { ...parts, role: "Replay", back: matchLink({ id }), top });
  return { title: `${game.name} replay`, element };
}

/**
 * @param {Game} game
 * @param {Feed} feed
 * @param {number} first
 */
function createScenery(game, feed, first) {
  const play = game.play.createPlay({ send: () => {} });
  const chronicle = createChronicle(game);
  const seats = createSeats();
  const headline = html("p", { class: "headline" });
  const names = seatNames(feed.match);

  /**
   * @param {Match} view
   * @param {boolean} isNext
   */
  function draw(view, isNext) {
    const log = feed.log.slice(0, view.seq);
    play.update({ match: { ...view, you: null }, names, log, fresh: Number(isNext) }, false);
    chronicle.update(log, names);
    const unclocked = view.seats.map((seat) => ({ ...seat, awaited: false }));
    seats.update({ ...view, seats: unclocked, result: null });
    headline.textContent = `Move ${view.seq - first} of ${feed.match.seq - first}`;
  }

  const caption = html("div", { class: "status" }, headline, chronicle.latest);
  return { draw, caption, play: play.element, side: [chronicle.element, seats.element] };
}
