// Text in the drawing. SVG neither wraps nor shortens it, so a name is measured and cut to fit.

import { svg } from "/static/matches/dom.js";

const NAME_FONT = "600 12px system-ui, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");

/**
 * @param {{x: number, y: number}} place
 * @param {string} style A class of board.css, less its prefix.
 * @param {string | number} text
 */
export function drawText({ x, y }, style, text) {
  const classes = style.split(" ").map((each) => `caprice-${each}`);
  return svg("text", { x, y, class: classes.join(" ") }, text);
}

/**
 * The name, cut in the middle because namesakes differ at the end.
 * @param {string} name
 * @param {number} width
 */
export function fitName(name, width) {
  if (!ruler) return name;
  ruler.font = NAME_FONT;
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  const ending = letters.slice(-2).join("");
  let fitted = name;
  for (let kept = letters.length - 3; kept > 0 && ruler.measureText(fitted).width > width; kept--) {
    fitted = `${letters.slice(0, kept).join("")}…${ending}`;
  }
  return fitted;
}
