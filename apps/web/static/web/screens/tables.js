// Other people's matches: to join, to watch, and to replay.

/** @import { Screen, Visit } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { get } from "../api.js";
import { loadGames } from "../games.js";
import { liveList } from "../lists.js";
import { tabs } from "../widgets.js";

const MOST_SHOWN = 12;

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function tablesScreen({ path: [slug], signal }) {
  const games = await loadGames(signal);
  const game = games.find((each) => each.slug === slug)?.slug;
  /**
   * @param {string} status
   * @param {number} limit
   */
  const find = async (status, limit) =>
    (await get("/matches", { game, status, limit }, signal)).results;
  const joinable = async () =>
    (await find("open", 100)).filter(({ quick, visibility }) => !quick && visibility === "public");
  const sections = [
    { title: "Open tables", empty: "None now. Choose a game to open one.", load: joinable },
    { title: "Being played", empty: "Nobody is playing.", load: () => find("active", MOST_SHOWN) },
    { title: "Finished", empty: "No match has ended.", load: () => find("finished", MOST_SHOWN) },
  ];
  const lists = await Promise.all(sections.map((section) => liveList(section, games, signal)));
  const filters = [{ slug: undefined, name: "All" }, ...games].map(({ slug, name }) => ({
    label: name,
    href: slug ? `#/tables/${slug}` : "#/tables",
    current: slug === game,
  }));
  const element = html(
    "div",
    { class: "sections" },
    html("div", { class: "page-head" }, html("h1", {}, "Tables"), tabs("Game", filters)),
    lists.map((list) => list.element),
  );
  return { title: "Tables", element, running: Promise.all(lists.map((list) => list.running)) };
}
