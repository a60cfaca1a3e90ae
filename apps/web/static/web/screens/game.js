// One game: its rules, and the ways to start a match.

/** @import { Game, Screen, Visit } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { botName } from "/static/matches/story.js";
import { emblem, listGames, loadGame } from "../games.js";
import { BOT_LEVELS, playBots, sitDown } from "../seating.js";
import { action, card, chooser, hint } from "../widgets.js";
import { duration } from "../wording.js";
import { missingScreen } from "./failure.js";

const TURN_SECONDS = [15, 30, 60, 300, 3600, 86_400, 259_200];

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function gameScreen({ path: [slug] }) {
  if (!(await listGames()).some((game) => game.slug === slug)) return missingScreen();
  const game = await loadGame(slug);
  const title = html("div", {}, html("h1", {}, game.name), hint(game.summary));
  const element = html(
    "div",
    { class: "game-page" },
    html("div", { class: "game-head" }, emblem(game), title),
    waysToPlay(game),
    card("How to play", html("div", { class: "rules" }, game.play.drawRules())),
  );
  return { title: game.name, element };
}

/** @param {Game} game */
function waysToPlay(game) {
  const settings = settingsForm(game);
  const levels = BOT_LEVELS.map((value) => ({ value, label: botName(value) }));
  const level = chooser("Opponent", levels);
  /** @param {string} visibility */
  const openTable = (visibility) =>
    sitDown(`/${game.slug}/matches`, { ...settings.read(), visibility, rated: settings.rated() });
  /** @type {[string, string, () => unknown][]} */
  const withPeople = [
    [
      "Quick match",
      "Play the next person who asks.",
      () => sitDown(`/${game.slug}/quick-matches`, settings.read()),
    ],
    ["Invite friends", "Get a link to a private table.", () => openTable("private")],
    ["Open a table", "Anyone may sit down or watch.", () => openTable("public")],
  ];
  const bots = () => playBots(game.slug, settings.read(), level.read());
  return html(
    "section",
    { class: "card ways", "aria-label": "Start a match" },
    action("Play a bot", bots, { class: "primary" }),
    level.element,
    withPeople.flatMap(([label, text, work]) => [action(label, work), hint(text)]),
    settings.element,
  );
}

/** @param {Game} game */
function settingsForm({ min_seats, max_seats, play }) {
  const counts = Array.from({ length: max_seats - min_seats + 1 }, (_, more) => min_seats + more);
  const seats = chooser(
    "Players",
    counts.map((value) => ({ value, label: String(value) })),
  );
  const pace = chooser("Time for a move", [
    { value: undefined, label: "1 day; 1 minute in a quick match" },
    ...TURN_SECONDS.map((value) => ({ value, label: duration(value) })),
  ]);
  const rated = chooser("A table of your own is", [
    { value: true, label: "Rated" },
    { value: false, label: "Unrated" },
  ]);
  const own = play.options.map(({ name, label, choices }) => ({
    name,
    ...chooser(label, choices),
  }));
  const fields = [seats, ...own, pace, rated].map(({ element }) => element);
  return {
    element: html(
      "details",
      {},
      html("summary", {}, "Options"),
      html("div", { class: "stack" }, fields),
    ),
    rated: rated.read,
    read: () => ({
      seat_count: seats.read(),
      turn_seconds: pace.read(),
      options: Object.fromEntries(own.map(({ name, read }) => [name, read()])),
    }),
  };
}
