// One entry of the log for staff: who made it, how long they took, and what came of it.

/** @import { Board, Entry, Reel } from "./reel.js" */

import { html } from "/static/matches/dom.js";
import { seatNames, tell } from "/static/matches/story.js";

/** Seats still move up in the lobby, so these entries cannot be tied to a name. */
const LOBBY = ["join", "leave"];

/** Stands in for the module of a game that has no board. */
const PLAIN = {
  /** @param {Entry} entry */
  narrate: (entry) => [`${entry.type} ${JSON.stringify("data" in entry ? entry.data : null)}`],
};

/**
 * @param {Reel} reel
 * @param {Entry} entry
 * @param {Board | null} board
 * @param {{number: string, isReported: boolean}} labels
 */
export function drawEntry(reel, entry, board, { number, isReported }) {
  const names = seatNames(reel);
  const seat = LOBBY.includes(entry.type) ? null : entry.seat;
  const maker = seat === null ? (LOBBY.includes(entry.type) ? "Lobby" : "Server") : names[seat];
  const isStandIn = seat !== null && entry.by !== "player" && names.people[seat];
  const byline = html(
    "div",
    { class: "byline" },
    html("span", { class: "quiet" }, number),
    seat !== null && html("span", { class: "seat-mark", "data-seat": seat }, seat),
    html("bdi", {}, maker),
    isStandIn && html("span", { class: "badge caution" }, `by ${entry.by}`),
    isReported && html("span", { class: "badge alarm" }, "Reported"),
    html("time", { class: "quiet", datetime: entry.at, title: entry.at }, reel.took[entry.seq - 1]),
  );
  return [byline, html("p", { class: "typed" }, tell(entry, names, board ?? PLAIN).join("\n"))];
}
