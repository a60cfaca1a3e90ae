// The frame that a live match and a replay share.

/** @import { Game } from "../contract.js" */

import { html, svg } from "/static/matches/dom.js";
import { action, openDialog } from "../widgets.js";

/** @param {string} outline A path on a 24 × 24 grid. */
export function icon(outline) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: outline }));
}

/** @param {Game} game */
export function rulesButton(game) {
  const rules = () => html("div", { class: "rules" }, game.play.drawRules());
  return action("Rules", () => openDialog(`How to play ${game.name}`, rules()));
}

/**
 * @param {Game} game
 * @param {{title: string, back: string, top: HTMLElement[], play: HTMLElement, side: HTMLElement[]}} parts
 */
export function matchLayout(game, { title, back, top, play, side }) {
  return html(
    "div",
    { class: "match" },
    html(
      "div",
      { class: "match-bar" },
      html("a", { class: "back", href: back, "aria-label": "Back" }, icon("M15 5l-7 7 7 7")),
      html("h1", {}, title),
      rulesButton(game),
    ),
    html("div", { class: "match-top" }, top),
    html("div", { class: "match-play" }, play),
    html("div", { class: "match-side stack" }, side),
  );
}
