import { html, svg } from "/static/matches/dom.js";
import { drawBoard } from "./board.js";

export const scoreUnit = "points";
export const options = [
  { name: "faces", label: "Faces", choices: [6, 8].map((value) => ({ value, label: `${value}` })) },
];

export const describePrompt = () => "Guess the total";
export const drawRules = () => html("p", {}, "You see your own die. The closest guess wins.");
export const drawEmblem = () => svg("svg", { viewBox: "0 0 2 2" }, svg("circle", { r: 2 }));

export function createPlay(table) {
  const board = html("div");
  const total = html("input", { type: "number", value: 0, "aria-label": "Total" });
  const guess = html("button", { onclick: () => table.send({ total: +total.value }) }, "Guess");
  return {
    element: html("div", { class: "hunch-play" }, board, total, guess),
    update(scene, canMove) {
      board.replaceChildren(drawBoard(scene));
      guess.disabled = !canMove;
    },
  };
}
