// Caravan at the web table: the board, a word on the last round, and the form for the next move.

/** @import { OptionChoice, Play, TableLink } from "/static/matches/game.js" */
/** @import { Body, Entry, Form, Match, Scene } from "./types.js" */

import { html } from "/static/matches/dom.js";
import { counted, ordinal } from "/static/matches/phrases.js";
import { createBidForm } from "./bid-form.js";
import { eventsOf, fortuneOf, lastResolve } from "./facts.js";
import { tellStanding } from "./narration.js";
import { createProjector } from "./projector.js";
import { drawLegend } from "./rules.js";
import { createSackForm } from "./sack-form.js";
import { createSplitForm } from "./split-form.js";
import { tellSpace } from "./words.js";

export { drawEmblem, drawRules } from "./rules.js";

export const scoreUnit = "silk";

const SHORT_BOARD = [
  {
    length: 7,
    spaces: [
      { position: 2, effect: "gain_water" },
      { position: 5, effect: "gain_silk" },
    ],
  },
  {
    length: 11,
    spaces: [
      { position: 3, effect: "lose_water" },
      { position: 5, effect: "gain_silk" },
      { position: 8, effect: "lose_silk" },
    ],
  },
  {
    length: 9,
    spaces: [
      { position: 2, effect: "gain_silk" },
      { position: 4, effect: "gain_water" },
      { position: 7, effect: "lose_silk" },
    ],
  },
];

/** @type {OptionChoice[]} */
export const options = [
  {
    name: "rules",
    label: "Rules",
    choices: [
      { value: "basic", label: "Basic" },
      { value: "professional", label: "Professional, with sacks" },
    ],
  },
  {
    name: "board",
    label: "Board",
    choices: [
      { value: null, label: "Standard" },
      { value: SHORT_BOARD, label: "Short (unrated)" },
    ],
  },
];

/** @param {Match} match */
export function describePrompt({ you }) {
  if (you?.prompt?.move === "split") return "Split your water";
  return you?.prompt?.move === "sack" ? "Play your sack?" : "Bid water";
}

/**
 * @param {TableLink<Body>} table
 * @returns {Play<Match, Entry>}
 */
export function createPlay(table) {
  const send = (/** @type {Body} */ body) => table.send(body);
  /** @type {Record<string, Form>} */
  const forms = {
    split: createSplitForm(send),
    bid: createBidForm(send),
    sack: createSackForm(send),
  };
  const projector = createProjector();
  const recap = html("p", { class: "caravan-recap" });
  const desk = html("div", { class: "caravan-desk", tabindex: -1 }, recap);
  // A player who reaches for the board or the controls wants the position as it is now.
  const layout = html(
    "div",
    { class: "caravan-table", onclick: projector.skip, oninput: projector.skip },
    projector.element,
    desk,
    drawLegend(),
  );
  /** @type {Form | undefined} */
  let shown;
  let turn = 0;

  return {
    element: html("div", { class: "caravan-play" }, layout),
    update(scene, canMove) {
      const { state, you } = scene.match;
      const form = forms[moveInHand(scene.match)];
      const hadFocus = desk.contains(document.activeElement);
      projector.update(scene);
      desk.hidden = !you || state.phase === "over" || scene.match.seats[you.seat].forfeited;
      if (!you) return;

      recap.textContent = tellOwnRound(scene, you.seat);
      if (you.prompt && you.prompt.turn !== turn) {
        turn = you.prompt.turn;
        form?.reset(state, you.seat);
      }
      form?.show(state, you.seat, canMove);
      if (form === shown) return;
      desk.replaceChildren(recap, form?.element ?? "");
      shown = form;
      if (hadFocus) (form?.firstControl ?? desk).focus({ preventScroll: true });
    },
  };
}

/**
 * The move that the viewer is asked for, or has sealed and is waiting on.
 * @param {Match} match
 */
function moveInHand({ state, you }) {
  if (!you || state.places[you.seat]) return "";
  if (you.prompt) return you.prompt.move;
  if (state.phase === "splitting") return "split";
  return state.sack_plays[you.seat] === null ? "bid" : "sack";
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function tellOwnRound({ match: { state }, log }, seat) {
  const resolve = lastResolve(log);
  const [ended] = eventsOf(resolve, "stage_ended");
  const place = state.places[seat] ?? ended?.places[seat];
  if (place) {
    const stage = ended?.stage ?? state.stage;
    const silk = state.board[stage - 1].awards[place - 1];
    const next = ended ? "A new race begins." : "The others are still racing.";
    return `You came ${ordinal(place)} in stage ${stage}, for ${silk} silk. ${next}`;
  }
  const { moved, spaces } = fortuneOf(resolve, seat);
  if (!moved) {
    return state.phase === "splitting"
      ? ""
      : "Race to the castle: the sooner you arrive, the more silk you win. The arrow marks your camel.";
  }
  const stop = spaces.map((space) => ` You ${tellSpace(space)}.`).join("");
  return `You ${tellStanding(moved)}, so you moved ${counted(moved.steps, "space")}.${stop}`;
}
