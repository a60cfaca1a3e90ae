import { svg } from "/static/matches/dom.js";

export function drawBoard({ match, names }) {
  const lines = names.map((name, seat) => `${name}: ${match.state.dice[seat] ?? "?"}`);
  return svg(
    "svg",
    { class: "hunch-board", viewBox: "0 0 340 100", role: "img", "aria-label": lines.join(", ") },
    lines.map((line, seat) => svg("text", { x: 10, y: 30 * (seat + 1) }, line)),
  );
}

export function narrate(entry, names) {
  return entry.type === "guess" ? [`${names[entry.seat]} guessed.`] : [];
}
