// A match, from its lobby to its result, for a player or a spectator.

/** @import { Screen, Visit } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { loadGame } from "../games.js";
import { Feed } from "../match/feed.js";
import { createLive } from "../match/live.js";
import { createLobby } from "../match/lobby.js";
import { setTitle } from "../router.js";

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function matchScreen({ path: [id], signal }) {
  const feed = await Feed.load(id || "-", signal);
  const game = await loadGame(feed.match.game);
  const element = html("div");
  const title = () => (feed.match.you?.prompt ? `Your turn · ${game.name}` : game.name);
  /** @type {{element: HTMLElement, update(): void} | undefined} */
  let part;
  let hasBegun = false;

  feed.onView = ({ id, status, seq, you, state }) => {
    if (!part || (state && !hasBegun)) {
      hasBegun = Boolean(state);
      part = hasBegun ? createLive(game, feed) : createLobby(game, feed);
      element.replaceChildren(part.element);
      scrollTo(0, 0);
    }
    Object.assign(element.dataset, { match: id, status, seq, turn: you?.prompt?.turn ?? "" });
    setTitle(title());
    part.update();
  };
  signal.throwIfAborted();
  feed.onView(feed.match);
  return { title: title(), element, running: feed.follow() };
}
