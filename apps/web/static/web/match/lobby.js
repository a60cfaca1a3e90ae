// A match that has not begun: its seats, its invitation, and what the host may do.

/** @import { Game, Match } from "../contract.js" */
/** @import { Feed } from "./feed.js" */

import { html } from "/static/matches/dom.js";
import { counted } from "/static/matches/phrases.js";
import { write } from "../api.js";
import { gameHead } from "../games.js";
import { go } from "../router.js";
import { botChooser, playBots, sitDown } from "../seating.js";
import { rename } from "../session.js";
import { action, ask, card, hint, nameField, slot } from "../widgets.js";
import { settingsOf } from "../wording.js";
import { invitationCard } from "./invitation.js";
import { rulesButton } from "./layout.js";
import { seatRow } from "./seats.js";

/**
 * @param {Game} game
 * @param {Feed} feed
 * @param {boolean} isRematch Its seats are kept, so nobody else can be invited or seated.
 */
export function createLobby(game, feed, isRematch) {
  const headline = html("p", { class: "headline", role: "status" });
  const body = html("div", { class: "stack" });
  const fill = slot(body);
  let isLeaving = false;

  /**
   * The last one out cancels the match, which is no news to them: the lobby stays as it was.
   * @param {() => unknown} goOn
   */
  async function leave(goOn) {
    isLeaving = true;
    try {
      await write("post", "/matches/{match_id}/leave", { match_id: feed.match.id });
      await goOn();
    } catch (error) {
      isLeaving = false;
      update();
      throw error;
    }
  }

  function update() {
    if (!isLeaving) fill([feed.match.seq, feed.match.seats], draw);
  }

  function draw() {
    const { match } = feed;
    if (match.status !== "open") {
      headline.textContent = "This match was cancelled before it began.";
      return [
        html("a", { class: "button primary", href: `#/games/${game.slug}` }, "Start another"),
      ];
    }
    const missing = counted(match.seat_count - match.seats.length, "more player");
    headline.textContent = `${match.quick ? "Looking" : "Waiting"} for ${missing}…`;
    const isHost = match.you?.seat === hostOf(match);
    return [
      !isRematch && match.invite_code && invitationCard(game, match.invite_code),
      card(
        isRematch ? "Rematch" : "Players",
        seatList(match),
        hint(settingsOf(match, game)),
        isHost && !isRematch && hostControls(game, feed),
        match.you ? seatedControls(game, feed, leave) : strangerControls(match),
      ),
    ];
  }

  const head = gameHead(game, headline, rulesButton(game));
  return { element: html("div", { class: "narrow stack" }, head, body), update };
}

/**
 * The first person's seat, or -1. A bot may have moved up to seat 0, and a quick match has no host.
 * @param {Match} match
 */
function hostOf({ quick, seats }) {
  return quick ? -1 : seats.findIndex((seat) => seat.player);
}

/** @param {Match} match */
function seatList(match) {
  const rows = Array.from({ length: match.seat_count }, (_, seat) =>
    seat < match.seats.length
      ? seatRow(match, seat, [seat === hostOf(match) && "host"])
      : html("li", { class: "hint" }, html("span", { class: "token" }), "Free seat"),
  );
  return html("ul", { class: "seats" }, rows);
}

/** @param {Match} match */
function strangerControls({ id, quick }) {
  if (quick) return hint("This is a quick match. Its seats go to those who ask for one.");
  return action("Take a seat", () => sitDown(`/matches/${id}/join`), { class: "primary" });
}

/**
 * @param {Game} game
 * @param {Feed} feed
 */
function hostControls(game, feed) {
  const { id, seats } = feed.match;
  const here = { match_id: id };
  const level = botChooser("Level of the bot");
  const addBot = async () =>
    feed.offer(await write("post", "/matches/{match_id}/bots", here, { level: level.read() }));
  const start = async () => feed.offer(await write("post", "/matches/{match_id}/start", here));
  return [
    html("div", { class: "inline" }, level.element, action("Add a bot", addBot)),
    seats.length >= game.min_seats &&
      action(`Start with ${seats.length} players`, start, { class: "primary" }),
  ];
}

/**
 * @param {Game} game
 * @param {Feed} feed
 * @param {(goOn: () => unknown) => Promise<void>} leave
 */
function seatedControls(game, feed, leave) {
  const { quick, seat_count, options } = feed.match;
  const botsInstead = () => leave(() => playBots(game.slug, { seat_count, options }, "easy"));
  return [
    quick && action("Play a bot instead", botsInstead),
    html(
      "div",
      { class: "row" },
      action("Change your name", () => askForName(feed)),
      action("Leave", () => leave(() => go("#/", { replace: true })), { class: "danger" }),
    ),
  ];
}

/** @param {Feed} feed */
function askForName(feed) {
  const { you, seats } = feed.match;
  /** @param {Record<string, string>} values */
  const onSubmit = async ({ name }) => {
    await rename(name);
    await feed.refresh();
  };
  const name = nameField("Name", { value: you && seats[you.seat].player?.name, required: true });
  ask("Your name", { submit: "Save", onSubmit }, name);
}
