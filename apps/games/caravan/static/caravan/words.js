// The small phrases that the board, the story and the controls share.

/** @import { Effect, EventOf } from "./types.js" */

const inWords = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listed = (items) => inWords.format(items);

/**
 * @param {number} amount
 * @param {string} noun
 */
export const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** @param {number} place From 1 to 5. */
export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

/** @type {Record<Effect, {name: string, sign: string, most: number, good: "water" | "silk"}>} */
export const EFFECTS = {
  gain_water: { name: "a well", sign: "+", most: 2, good: "water" },
  gain_silk: { name: "a market", sign: "+", most: 1, good: "silk" },
  lose_water: { name: "a sandstorm", sign: "−", most: 2, good: "water" },
  lose_silk: { name: "robbers", sign: "−", most: 1, good: "silk" },
};

/**
 * "+2 water". Without an amount, the most that the space can do.
 * @param {Effect} effect
 * @param {number | null} [amount]
 */
export function change(effect, amount) {
  const { sign, most, good } = EFFECTS[effect];
  return `${sign}${amount === null ? "?" : (amount ?? most)} ${good}`;
}

/**
 * What happened on a special space, to follow a name.
 * @param {EventOf<"space_acted">} event
 */
export function tellSpace({ effect, amount }) {
  const flasks = amount === null ? "up to 2 flasks" : count(amount, "flask");
  const [met, outcome, nothing] = {
    gain_water: ["stopped at a well", `got back ${flasks}`, "no spent water to get back"],
    gain_silk: ["stopped at a market", `gained ${amount} silk`, "nothing to gain"],
    lose_water: ["met a sandstorm", `lost ${flasks}`, "no water to lose"],
    lose_silk: ["met robbers", `lost ${amount} silk`, "no silk to lose"],
  }[effect];
  return amount === 0 ? `${met}, with ${nothing}` : `${met} and ${outcome}`;
}
