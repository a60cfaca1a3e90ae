// The log in words, newest first.

/** @import { Entry, Game } from "../contract.js" */
/** @import { SeatNames } from "/static/matches/story.js" */

import { html, say } from "/static/matches/dom.js";
import { tell } from "/static/matches/story.js";
import { card } from "../widgets.js";

/** @param {Game} game */
export function createChronicle(game) {
  const list = html("ol", { class: "chronicle", tabindex: 0, "aria-label": "Moves, newest first" });
  const latest = html("p", { class: "latest", "aria-live": "polite" });
  let told = 0;
  let toldWith = "";

  /**
   * @param {readonly Entry[]} log
   * @param {SeatNames} names
   */
  function update(log, names) {
    if (log.length < told || JSON.stringify(names) !== toldWith) {
      list.replaceChildren();
      [told, toldWith] = [0, JSON.stringify(names)];
    }
    // Who came and went in the lobby is no part of the game.
    const start = log.findIndex(({ type }) => type === "start");
    for (const entry of log.slice(Math.max(told, start))) {
      const lines = tell(entry, names, game.board).map((sentence) => html("p", {}, sentence));
      if (lines.length) list.prepend(html("li", { value: entry.seq, "data-by": entry.by }, lines));
    }
    told = log.length;
    const sentences = [...(list.firstElementChild?.children ?? [])];
    say(latest, sentences.map((sentence) => sentence.textContent).join(" "));
  }

  return { element: card("What happened", list), latest, update };
}
