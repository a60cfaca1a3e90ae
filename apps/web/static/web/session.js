// Who is playing on this device.

/** @import { Schemas } from "./contract.js" */

import { get, link, write } from "./api.js";
import { recall, remember } from "./storage.js";

/** Fires `change` when the player or their name does. */
export const session = new EventTarget();

/** @type {Schemas["Account"] | null} */
let current = null;
/** @type {Promise<void> | undefined} */
let arriving;

export function me() {
  return current;
}

/** @param {Schemas["Account"] | null} player */
export function notePlayer(player) {
  current = player;
  session.dispatchEvent(new Event("change"));
}

/** @param {Schemas["SignedIn"]} signedIn */
export function adopt({ player, token }) {
  remember("token", token);
  notePlayer(player);
}

export function forgetPlayer() {
  remember("token", null);
  notePlayer(null);
}

/**
 * Learns whose the stored token is.
 * @param {AbortSignal} signal
 */
export async function restorePlayer(signal) {
  if (!current && recall("token")) notePlayer(await get("/me", {}, signal));
}

/**
 * Looking needs no player, so a guest is made only for someone who sits down.
 * @param {string} [name]
 */
export async function ensurePlayer(name) {
  if (recall("token")) return;
  arriving ??= write("post", "/guests", {}, { name: name || null })
    .then(adopt)
    .finally(() => {
      arriving = undefined;
    });
  await arriving;
}

/** @param {string} name */
export async function rename(name) {
  notePlayer(await write("patch", "/me", {}, { name }));
}

link.addEventListener("signed-out", () => notePlayer(null));
