// Caravan's board, for the web table and the admin.

/** @import { Scene } from "./types.js" */

import { svg } from "/static/matches/dom.js";
import { at } from "./art.js";
import { drawDesert, drawJourney, JOURNEY_HEIGHT } from "./desert.js";
import { currentStage, racingSeats } from "./facts.js";
import { drawLedger, ledgerHeight } from "./ledger.js";
import { perform } from "./motion.js";
import { describePosition } from "./narration.js";
import { DESERT_HEIGHT, WIDTH } from "./road.js";

export { narrate } from "./narration.js";

/** @param {Scene} scene */
export function drawBoard(scene) {
  const { state, seats } = scene.match;
  const desert = state.phase === "splitting" ? null : drawDesert(scene, state, inReach(scene));
  const top = desert ? DESERT_HEIGHT : JOURNEY_HEIGHT;
  const ledger = drawLedger(scene);
  return svg(
    "svg",
    {
      class: "caravan-board",
      viewBox: `0 0 ${WIDTH} ${top + ledgerHeight(seats.length)}`,
      role: "img",
      "aria-label": describePosition(scene),
    },
    desert ? [desert.element, ...perform(scene, desert, ledger)] : drawJourney(state),
    at(0, top, 1, ledger),
  );
}

/**
 * The spaces on which this round's bid can put the viewer's camel.
 * @param {Scene} scene
 */
function inReach({ match: { state, you } }) {
  if (!you || state.phase !== "bidding" || state.places[you.seat]) return [];
  const next = state.positions[you.seat] + 1;
  return racingSeats(state).map((_, beaten) => Math.min(next + beaten, currentStage(state).length));
}
