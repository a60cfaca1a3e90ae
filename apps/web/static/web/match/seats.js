// Who sits where.

/** @import { Child } from "/static/matches/dom.js" */
/** @import { Match } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { seatNames } from "/static/matches/story.js";
import { clock } from "../clocks.js";
import { card, playerLink, slot } from "../widgets.js";
import { deadlineOf } from "./status.js";

export function createSeats() {
  const list = html("ul", { class: "seats" });
  const fill = slot(list);
  /** @param {Match} match */
  const update = (match) =>
    fill(match.seats, () => match.seats.map((seat) => seatRow(match, seat.seat, doing(seat))));
  return { element: card("Players", list), update };
}

/**
 * @param {Match} match
 * @param {number} seat
 * @param {Child[]} notes
 */
export function seatRow(match, seat, notes) {
  const { player } = match.seats[seat];
  const name = seatNames(match)[seat];
  return html(
    "li",
    {},
    html("span", { class: "token", "data-seat": seat, "aria-hidden": "true" }, seat + 1),
    html(
      "span",
      { class: "who" },
      player?.name ? playerLink({ ...player, name }) : html("span", {}, name),
      seat === match.you?.seat && html("span", { class: "tag" }, "you"),
    ),
    html("span", { class: "notes" }, notes),
  );
}

/** @param {Match["seats"][number]} seat */
function doing(seat) {
  const deadline = deadlineOf(seat);
  if (seat.forfeited) return ["forfeited"];
  return seat.awaited ? [deadline ? clock(deadline) : "thinking"] : [];
}
