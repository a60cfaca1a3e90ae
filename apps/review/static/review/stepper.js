// Steps through a match. The address always names the move and the point of view on show.

/** @import { Board, Reel } from "./reel.js" */

import { html } from "/static/matches/dom.js";
import { seatNames } from "/static/matches/story.js";
import { drawEntry } from "./telling.js";

/** @type {Record<string, (seq: number) => number>} */
const STEPS = {
  first: () => 1,
  previous: (seq) => seq - 1,
  next: (seq) => seq + 1,
  last: () => Number.MAX_SAFE_INTEGER,
};
/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "previous", ArrowRight: "next" };
/** Browsers refuse an address that changes as fast as a slider is dragged. */
const ADDRESS_DELAY_MS = 150;

const root = /** @type {HTMLElement} */ (document.querySelector("#stepper"));
const part = (/** @type {string} */ selector) => /** @type {any} */ (root.querySelector(selector));
/** @type {HTMLInputElement} */
const slider = part("[type=range]");
/** @type {HTMLSelectElement} */
const pointOfView = part("select");
/** @type {HTMLOListElement} */
const list = part("ol");
/** @type {HTMLElement} */
const trouble = part("[role=alert]");
/** @type {HTMLButtonElement[]} */
const buttons = [...part(".controls").querySelectorAll("button")];

const asked = new URLSearchParams(location.search);
const reported = Number(root.dataset.reported);
/** @type {Board | null} */
const board = root.dataset.board ? await import(root.dataset.board).catch(() => null) : null;

/** @type {Reel | undefined} */
let reel;
let seq = Number.parseInt(asked.get("move") ?? "", 10) || reported || STEPS.last(0);
/** @type {AbortController | undefined} */
let loading;
/** @type {number | undefined} */
let addressTimer;

async function load() {
  loading?.abort();
  loading = new AbortController();
  const { signal } = loading;
  const url = `${root.dataset.reel}?as=${pointOfView.value}&move=${seq}`;
  root.ariaBusy = "true";
  try {
    const response = await fetch(url, { signal, headers: { Accept: "text/plain" } });
    if (response.redirected) throw new Error("You are signed out. Reload the page.");
    if (response.status === 500) throw new Error("The server failed. Its log has the cause.");
    if (!response.ok) throw new Error(await response.text());
    reel = await response.json();
  } catch (error) {
    if (signal.aborted) return;
    reel = undefined; // What is on show belongs to another move or viewer.
    trouble.textContent = `The moves could not be loaded. ${/** @type {Error} */ (error).message}`;
  }
  loading = undefined;
  root.ariaBusy = "false";
  trouble.hidden = reel !== undefined;
  for (const stale of [part(".told"), part(".picture"), list]) stale.replaceChildren();
  if (reel) drawList(reel);
  goTo(seq);
}

/** @param {Reel} reel */
function drawList(reel) {
  for (const entry of reel.log) {
    const labels = { number: `${entry.seq}`, isReported: entry.seq === reported };
    const link = { href: addressOf(entry.seq), "data-move": entry.seq };
    list.append(html("li", {}, html("a", link, drawEntry(reel, entry, board, labels))));
  }
  slider.max = String(reel.log.length);
}

/** @param {number} wanted */
function goTo(wanted) {
  if (!reel?.log.length) return;
  const last = reel.log.length;
  seq = clamp(wanted, last);
  slider.value = String(seq);
  for (const button of buttons) {
    button.ariaDisabled = String(clamp(STEPS[button.dataset.step ?? ""](seq), last) === seq);
  }
  markInList();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", addressOf(seq)), ADDRESS_DELAY_MS);
  if (seq in reel.views) drawPosition(reel);
  else if (!loading) load();
}

/** @param {Reel} reel */
function drawPosition(reel) {
  const labels = { number: `Move ${seq} of ${reel.log.length}`, isReported: seq === reported };
  part(".told").replaceChildren(...drawEntry(reel, reel.log[seq - 1], board, labels));
  const match = reel.views[seq];
  const log = reel.log.slice(0, seq);
  const noBoard = root.dataset.board ? "The board could not be loaded." : "This game has no board.";
  const blank = match ? noBoard : "The match has not begun.";
  part(".picture").replaceChildren(
    match && board
      ? board.drawBoard({ match, names: seatNames(reel), log, fresh: 0 })
      : html("p", { class: "quiet" }, blank),
  );
}

function markInList() {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = /** @type {HTMLElement} */ (list.children[seq - 1].firstElementChild);
  link.ariaCurrent = "step";
  // Not scrollIntoView, which would move the page too.
  const top = link.offsetTop - list.scrollTop;
  if (top < 0 || top + link.offsetHeight > list.clientHeight) {
    list.scrollTop = link.offsetTop - Math.max(0, list.clientHeight - link.offsetHeight) / 2;
  }
}

/** @param {number} move */
function addressOf(move) {
  const query = new URLSearchParams(asked);
  query.set("move", String(move));
  if (pointOfView.selectedIndex > 0) query.set("as", pointOfView.value);
  else query.delete("as");
  return `?${query}`;
}

/**
 * @param {number} wanted
 * @param {number} last
 */
function clamp(wanted, last) {
  return Math.max(1, Math.min(wanted, last));
}

for (const button of buttons) {
  button.addEventListener("click", () => goTo(STEPS[button.dataset.step ?? ""](seq)));
}
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
pointOfView.addEventListener("change", load);

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[data-move]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(Number(link.getAttribute("data-move")));
});

document.addEventListener("keydown", (event) => {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const usesArrows = /** @type {Element} */ (event.target).matches("textarea, input, .sheet");
  if (!KEYS[event.key] || isModified || usesArrows) return;
  event.preventDefault();
  goTo(STEPS[KEYS[event.key]](seq));
});

if ([...pointOfView.options].some(({ value }) => value === asked.get("as"))) {
  pointOfView.value = asked.get("as") ?? "";
}
load();
