// The ways to a seat. Each makes a guest if need be, adds entropy, and goes to the match.

/** @import { BotLevel, Match } from "./contract.js" */

import { address, randomHex, send } from "./api.js";
import { go } from "./router.js";
import { ensurePlayer } from "./session.js";

/** @type {readonly BotLevel[]} */
export const BOT_LEVELS = ["easy", "normal", "hard"];

/** @param {{id: string}} match */
export function matchLink({ id }) {
  return `#/matches/${id}`;
}

/**
 * @param {string} route
 * @param {object} [body]
 * @param {{replace?: boolean}} [navigation]
 */
export async function sitDown(route, body, navigation) {
  await ensurePlayer();
  /** @type {Match} */
  const match = await send("post", address(route), { body: { ...body, entropy: randomHex() } });
  go(matchLink(match), navigation);
}

/**
 * @param {string} slug
 * @param {{seat_count: number, options: unknown, turn_seconds?: number | undefined}} settings
 * @param {BotLevel} level
 */
export function playBots(slug, settings, level) {
  const bots = Array(settings.seat_count - 1).fill(level);
  return sitDown(`/${slug}/matches`, { ...settings, bots });
}
