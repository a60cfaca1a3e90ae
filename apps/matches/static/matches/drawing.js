// What the boards share: placing a piece, fitting a name, and whether to animate.

import { svg } from "./dom.js";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const ruler = document.createElement("canvas").getContext("2d");

/**
 * @param {{x: number, y: number, scale?: number}} spot
 * @param {(Node | false | null | undefined)[]} children
 */
export function at({ x, y, scale = 1 }, ...children) {
  return svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, children);
}

/**
 * SVG neither wraps nor shortens text. A name is cut in the middle, as namesakes differ at the end.
 * @param {string} font
 * @returns {(name: string, width: number) => string}
 */
export function nameFitter(font) {
  return (name, width) => {
    if (!ruler) return name;
    ruler.font = font;
    const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
    const ending = letters.slice(-2).join("");
    let shown = name;
    for (
      let kept = letters.length - 3;
      kept > 0 && ruler.measureText(shown).width > width;
      kept--
    ) {
      shown = `${letters.slice(0, kept).join("")}…${ending}`;
    }
    return shown;
  };
}
