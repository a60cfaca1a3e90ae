// A match that has not begun: its seats, its invitation, and what the host may do.

/** @import { Game, Match } from "../contract.js" */
/** @import { Feed } from "./feed.js" */

import { html } from "/static/matches/dom.js";
import { botName } from "/static/matches/story.js";
import { write } from "../api.js";
import { emblem } from "../games.js";
import { notify } from "../notices.js";
import { go } from "../router.js";
import { BOT_LEVELS, playBots, sitDown } from "../seating.js";
import { rename } from "../session.js";
import { action, ask, card, hint, labelled, nameField, slot } from "../widgets.js";
import { counted, settingsOf } from "../wording.js";
import { rulesButton } from "./layout.js";
import { seatRow } from "./seats.js";

/**
 * @param {Game} game
 * @param {Feed} feed
 */
export function createLobby(game, feed) {
  const headline = html("p", { class: "headline", role: "status" });
  const body = html("div", { class: "stack" });
  const title = html("div", {}, html("h1", {}, game.name), headline);
  const head = html("div", { class: "game-head" }, emblem(game), title, rulesButton(game));
  const fill = slot(body);

  function update() {
    const { match } = feed;
    const missing = counted(match.seat_count - match.seats.length, "more player");
    const isOpen = match.status === "open";
    const text = `${match.quick ? "Looking" : "Waiting"} for ${missing}…`;
    fill([match.seq, match.seats], () => {
      headline.textContent = isOpen ? text : "This match was cancelled before it began.";
      const again = html("a", { class: "button", href: `#/games/${game.slug}` }, "Start another");
      return isOpen ? [invitation(match), table(game, feed)] : [again];
    });
  }

  return { element: html("div", { class: "narrow stack" }, head, body), update };
}

/** @param {Match} match */
function invitation({ invite_code: code }) {
  if (!code) return null;
  const url = new URL(`#/join/${code}`, location.href).href;
  const link = html("input", { value: url, readonly: true });
  link.addEventListener("focus", () => link.select());
  // Browsers offer the clipboard only to a page on HTTPS or on this machine.
  const copy = () =>
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(url))
      .then(
        () => notify("The link is copied."),
        () => {
          link.focus();
          notify("The link is selected. Copy it from there.");
        },
      );
  return card(
    "Invite friends",
    html(
      "div",
      { class: "inline" },
      labelled("Invite link", link),
      action("Copy", copy, { class: "primary" }),
    ),
    hint("Or tell them the code ", html("code", {}, `${code.slice(0, 4)}-${code.slice(4)}`)),
  );
}

/**
 * @param {Game} game
 * @param {Feed} feed
 */
function table(game, feed) {
  const { match } = feed;
  const rows = Array.from({ length: match.seat_count }, (_, seat) =>
    seat < match.seats.length
      ? seatRow(match, seat, [seat === 0 && !match.quick && "host"])
      : html("li", { class: "hint" }, html("span", { class: "token" }), "Free seat"),
  );
  const join = () => sitDown(`/matches/${match.id}/join`);
  return card(
    "Players",
    html("ul", { class: "seats" }, rows),
    hint(settingsOf(match, game)),
    match.you
      ? seatedControls(game, feed)
      : !match.quick && action("Take a seat", join, { class: "primary" }),
  );
}

/**
 * @param {Game} game
 * @param {Feed} feed
 */
function seatedControls(game, feed) {
  const { id, you, seats, quick, seat_count, options } = feed.match;
  const here = { match_id: id };
  const isHost = you?.seat === 0 && !quick;
  const leave = () => write("post", "/matches/{match_id}/leave", here);
  const start = async () => feed.offer(await write("post", "/matches/{match_id}/start", here));
  const botButtons = BOT_LEVELS.map((level) =>
    action(`Add ${botName(level).toLowerCase()}`, async () =>
      feed.offer(await write("post", "/matches/{match_id}/bots", here, { level })),
    ),
  );
  const botsInstead = async () => {
    await leave();
    await playBots(game.slug, { seat_count, options }, "normal");
  };
  const mayStart = isHost && seats.length >= game.min_seats;
  return [
    mayStart && action(`Start with ${seats.length} players`, start, { class: "primary" }),
    quick && action("Play a bot instead", botsInstead),
    isHost && html("div", { class: "row" }, botButtons),
    html(
      "div",
      { class: "row" },
      action("Change your name", () => askForName(feed)),
      action("Leave", () => leave().then(() => go("#/", { replace: true })), { class: "danger" }),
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
