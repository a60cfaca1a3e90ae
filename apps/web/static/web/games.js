// The server's games, each with the modules and styles in its own static folder.

/** @import { Game, Schemas } from "./contract.js" */

import { html } from "/static/matches/dom.js";
import { get } from "./api.js";

/** @type {Promise<Schemas["GamePage"]> | undefined} */
let listing;
/** @type {Map<string, Promise<Game>>} */
const loaded = new Map();

export async function listGames() {
  listing ??= get("/games", {}, new AbortController().signal);
  return (await listing).results;
}

/** @param {string} slug */
export async function loadGame(slug) {
  const listed = (await listGames()).find((game) => game.slug === slug);
  if (!listed) throw new Error("This server has no such game.");
  const game = loaded.get(slug) ?? withModules(listed);
  loaded.set(slug, game);
  return game;
}

/** Every game that can be played here. One without a static folder is for API clients only. */
export async function loadGames() {
  const tries = await Promise.allSettled((await listGames()).map(({ slug }) => loadGame(slug)));
  return tries.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
}

/**
 * @param {Schemas["UnknownGame"]} listed
 * @returns {Promise<Game>}
 */
async function withModules(listed) {
  const folder = `/static/${listed.slug}`;
  const [board, play] = await Promise.all([
    import(`${folder}/board.js`),
    import(`${folder}/play.js`),
    addStyles(`${folder}/board.css`),
    addStyles(`${folder}/play.css`),
  ]).catch((cause) => {
    throw new Error(`The board of ${listed.name} could not be loaded.`, { cause });
  });
  return { ...listed, board, play };
}

/** @param {string} href */
function addStyles(href) {
  return new Promise((onload, onerror) => {
    document.head.append(html("link", { rel: "stylesheet", href, onload, onerror }));
  });
}

/** @param {Game} game */
export function emblem(game) {
  return html("span", { class: "emblem", "aria-hidden": "true" }, game.play.drawEmblem());
}
