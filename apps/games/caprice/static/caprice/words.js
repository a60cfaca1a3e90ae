// What pieces and places are called, and a log entry in sentences.

/** @import { Names } from "/static/matches/game.js" */
/** @import { Column, Entry, Kind, KnownEvent } from "./types.js" */

import { hasBonus } from "./stacks.js";

/** @param {Kind} kind */
export function kindName(kind) {
  return kind.replace("_", " ");
}

/** @param {Column} kinds */
export function kindNames(kinds) {
  return kinds.map(kindName).join(", ");
}

/**
 * Spots have letters, so that they are never taken for points or for the API's numbers.
 * @param {number} spot
 */
export function letter(spot) {
  return "ABCDEF".charAt(spot);
}

/** @param {number} count */
export function points(count) {
  return count === 1 ? "1 point" : `${count} points`;
}

/** @param {Entry} entry */
export function eventsOf(entry) {
  return /** @type {KnownEvent[]} */ ("events" in entry ? entry.events : []);
}

/**
 * @param {Entry} entry
 * @param {Names} names
 */
export function narrate(entry, names) {
  const events = eventsOf(entry);
  const sentences = events.flatMap((event) => tellEvent(event, names) ?? []);
  const scores = events.flatMap((event) =>
    event.type === "arrangement_scored" ? event.score : [],
  );
  const tied = scores.filter((score) => score === Math.max(...scores)).length > 1;
  return tied ? [...sentences, "A tie goes to whoever came later in the turn order."] : sentences;
}

/**
 * @param {KnownEvent} event
 * @param {Names} names
 */
function tellEvent(event, names) {
  const name = "seat" in event ? names[event.seat] : "";
  switch (event.type) {
    case "tiles_dealt":
      return event.tiles
        ? `${name} drew four tiles: ${kindNames(event.tiles)}.`
        : `${name} drew four secret tiles.`;
    case "first_builder_drawn":
      return `${name} builds first.`;
    case "block_placed":
      return `${name} placed a ${kindName(event.block)} block on ${letter(event.spot)}.`;
    case "block_shifted": {
      const way = `from ${letter(event.from_spot)} to ${letter(event.to_spot)}`;
      return `${name} shifted a ${kindName(event.block)} block ${way}.`;
    }
    case "building_ended":
      return `Building ended with ${event.blocks} blocks and ${event.full_stacks} full stacks.`;
    case "tiles_arranged":
      return event.tiles
        ? `${name} sealed an order, from the bottom: ${kindNames(event.tiles)}.`
        : `${name} sealed an order of tiles.`;
    case "arrangement_scored":
      return `${name} scored ${points(event.score)}: ${byStack(event.stack_points)}.`;
    default:
      return null;
  }
}

/** @param {readonly number[]} earned */
export function byStack(earned) {
  return earned
    .map((each, spot) => `${each} on ${letter(spot)}${hasBonus(each) ? " (a perfect stack)" : ""}`)
    .join(", ");
}
