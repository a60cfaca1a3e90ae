// Blocks, tiles and badges, each drawn around the origin. Kinds differ in outline, tone and hue.

/** @import { Column, Kind } from "./types.js" */

import { svg } from "/static/matches/dom.js";

const ROUND = {
  body: "M-10-23.5H10C27-15 27 15 10 23.5H-10C-27 15-27-15-10-23.5Z",
  shade: "M10-23.5C27-15 27 15 10 23.5H-10Q-14 21.5-17 17C4 21 20 4 10-23.5Z",
  shine: "M-16-3Q-15-13-7-17",
};
const RIDGE = 47 / 3;
const BUMPY = {
  body: `M-12-23.5H12${`l10 ${RIDGE / 2}l-10 ${RIDGE / 2}`.repeat(3)}H-12${`l-10 ${-RIDGE / 2}l10 ${-RIDGE / 2}`.repeat(3)}Z`,
  shade: [-RIDGE, 0, RIDGE].map((y) => `M-22 ${y}H22l-10 ${RIDGE / 2}H-12Z`).join(""),
  shine: [-RIDGE, 0, RIDGE].map((y) => `M-13 ${y - 3}h9`).join(""),
};
const GLYPHS = {
  tick: "M-3.5 0l2.5 3l4.5-5.5",
  lock: "M-3-.5h6v4h-6zM0 0v3M-2-.5v-1.7a2 2 0 0 1 4 0v1.7",
  lift: "M0 4V-4M-3.5-.5L0-4l3.5 3.5",
};
const STAR =
  "M0-12L3.5-8.5H8.5V-3.5L12 0L8.5 3.5V8.5H3.5L0 12L-3.5 8.5H-8.5V3.5L-12 0L-8.5-3.5V-8.5H-3.5Z";

/**
 * @param {{x: number, y: number, scale?: number}} place
 * @param {(Node | false | null | undefined)[]} children
 */
export function at({ x, y, scale = 1 }, ...children) {
  return svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, children);
}

/** @param {Kind} kind */
export function drawBlock(kind) {
  const { body, shade, shine } = kind.endsWith("round") ? ROUND : BUMPY;
  return svg(
    "g",
    { class: `caprice-block caprice-${kind}` },
    svg("path", { class: "caprice-body", d: body }),
    svg("path", { class: "caprice-shade", d: shade }),
    svg("path", { class: "caprice-shine", d: shine }),
    svg("path", { class: "caprice-edge", d: body }),
  );
}

/** @param {Kind | undefined} kind Face down without one. */
export function drawTile(kind) {
  return svg(
    "g",
    { class: kind ? "caprice-tile" : "caprice-tile caprice-face-down" },
    svg("rect", { x: -21, y: -21, width: 42, height: 42, rx: 6 }),
    kind ? at({ x: 0, y: 0, scale: 0.7 }, drawBlock(kind)) : drawStar(),
  );
}

/**
 * Four small tiles in a row around the origin, the bottom one first.
 * @param {Column | null} tiles
 */
export function drawHand(tiles) {
  const places = [-30, -10, 10, 30].map((x) => ({ x, y: 0, scale: 0.44 }));
  return svg(
    "g",
    {},
    places.map((place, index) => at(place, drawTile(tiles?.[index]))),
  );
}

export function drawStar() {
  return svg("path", { class: "caprice-star", d: STAR });
}

/** @param {keyof typeof GLYPHS} glyph */
export function drawBadge(glyph) {
  return svg(
    "g",
    { class: `caprice-badge caprice-${glyph}` },
    svg("circle", { r: 7.5 }),
    svg("path", { d: GLYPHS[glyph] }),
  );
}
