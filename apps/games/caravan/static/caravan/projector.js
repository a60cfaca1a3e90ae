// Keeps the board up to date at the table, without cutting a round's show short.

/** @import { Scene } from "./types.js" */

import { html } from "/static/matches/dom.js";
import { drawBoard } from "./board.js";
import { revealsBids } from "./motion.js";

export function createProjector() {
  const element = html("div", { class: "caravan-frame" });
  const animations = () => element.getAnimations({ subtree: true });
  let show = { after: 0, began: 0 };
  /** @type {Scene | undefined} */
  let drawn;
  /** @type {Scene | undefined} */
  let held;

  /** @param {Scene} scene */
  function update(scene) {
    const { log, fresh, match } = scene;
    const running = animations().some(({ playState }) => playState === "running");
    // Once the viewer is home, bots finish the stage in a blink. The arrival is seen out first.
    if (running && drawn && isHome(drawn)) {
      if (!held) Promise.allSettled(animations().map(({ finished }) => finished)).then(release);
      held = scene;
      return;
    }
    const newRound = fresh > 0 && log.slice(-fresh).some(revealsBids);
    const jumped = match.seq - fresh !== drawn?.match.seq;
    if (!running || newRound || jumped)
      show = { after: match.seq - fresh, began: performance.now() };
    draw(scene);
  }

  /**
   * Rivals' next bids arrive while the camels still walk, so a drawing takes up the show where the
   * last one had got to.
   * @param {Scene} scene
   */
  function draw(scene) {
    [drawn, held] = [scene, undefined];
    element.replaceChildren(drawBoard({ ...scene, fresh: scene.match.seq - show.after }));
    for (const animation of animations()) animation.currentTime = performance.now() - show.began;
  }

  function release() {
    if (!held || !drawn) return;
    show = { after: drawn.match.seq, began: performance.now() };
    draw(held);
  }

  function skip() {
    release();
    for (const animation of animations()) animation.finish();
  }

  return { element, update, skip };
}

/** @param {Scene} scene */
const isHome = ({ match: { state, you } }) => Boolean(you && state.places[you.seat]);
