/** Caprice for boardgame.io: the same state, checks and hidden tiles as Serai's. */

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";

const KINDS = ["light_round", "dark_round", "light_bumpy", "dark_bumpy"];
const FULL_HEIGHT = 4;
const FULL_STACKS = 5;

/** @typedef {{from_spot: number, to_spot: number}} Shift */
/**
 * @typedef {object} State
 * @property {string} phase
 * @property {string[][]} stacks
 * @property {Record<string, number>} supply
 * @property {number | null} frozen_spot
 * @property {(string[] | null)[]} tiles
 * @property {(string[] | null)[]} arrangements
 */

/** @type {(stack: string[] | undefined) => boolean} */
const hasRoom = (stack) => stack !== undefined && stack.length < FULL_HEIGHT;

/** @type {(context: {G: State}, move: {block: string, spot: number, shift?: Shift}) => unknown} */
function placement({ G }, { block, spot, shift }) {
  if (G.phase !== "building" || !G.supply[block] || !hasRoom(G.stacks[spot])) return INVALID_MOVE;
  G.supply[block] -= 1;
  G.stacks[spot].push(block);
  if (shift) {
    const { from_spot: from, to_spot: to } = shift;
    const isFree = G.stacks[from]?.length && ![spot, to, G.frozen_spot].includes(from);
    if (!isFree || !hasRoom(G.stacks[to])) return INVALID_MOVE;
    G.stacks[to].push(G.stacks[from].pop());
  }
  G.frozen_spot = shift ? shift.to_spot : null;
  if (G.stacks.filter((stack) => !hasRoom(stack)).length >= FULL_STACKS) G.phase = "arranging";
}

/** @type {(context: {G: State, playerID: string}, move: {tiles: string[]}) => unknown} */
function arrangement({ G, playerID }, { tiles }) {
  const areOwn = String(tiles.toSorted()) === String([...G.tiles[playerID]].sort());
  if (G.phase !== "arranging" || !areOwn) return INVALID_MOVE;
  G.arrangements[playerID] = tiles;
}

/** @type {(stacks: string[][], tiles: string[]) => number} */
const matches = (stacks, tiles) =>
  stacks.flatMap((stack) => stack.filter((block, level) => block === tiles[level])).length;

export const caprice = {
  name: "caprice",
  disableUndo: true, // It would store the state three times.
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    placement: { move: placement, client: false },
    arrangement: { move: arrangement, client: false, redact: true },
  },

  setup({ ctx, random }) {
    const bag = random.Shuffle(KINDS.flatMap((kind) => Array(6).fill(kind)));
    return {
      phase: "building",
      stacks: [[], [], [], [], [], []],
      supply: Object.fromEntries(KINDS.map((kind) => [kind, 6])),
      frozen_spot: null,
      tiles: ctx.playOrder.map(() => bag.splice(0, FULL_HEIGHT)),
      arrangements: ctx.playOrder.map(() => null),
    };
  },

  playerView({ G, playerID }) {
    const own = (values) => values.map((value, seat) => (String(seat) === playerID ? value : null));
    return { ...G, tiles: own(G.tiles), arrangements: own(G.arrangements) };
  },

  endIf: ({ G }) =>
    G.arrangements.every(Boolean)
      ? { scores: G.arrangements.map((tiles) => matches(G.stacks, tiles)) }
      : undefined,
};
