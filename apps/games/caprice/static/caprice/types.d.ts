import type { components } from "serai-api";
import type { Scene as SceneOf } from "/static/matches/game.js";

type Schemas = components["schemas"];

export type View = Schemas["CapriceView"];
export type Match = Schemas["CapriceMatch"] & { state: View };
export type Entry = Schemas["LogEntry"];
export type KnownEvent = Extract<
  Schemas["Event"],
  { seat: number } | Schemas["BuildingEnded"] | Schemas["MatchEnded"]
>;
export type Scene = SceneOf<Match, Entry>;
export type Body = Omit<Schemas["PlacementRequest"], "turn"> | Schemas["Arrangement"];

export type Kind = Schemas["Placement"]["block"];
/** A stack, or an order of tiles, from the bottom up. */
export type Column = readonly Kind[];
export type Stacks = readonly Column[];

export interface Cell {
  spot: number;
  level: number;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A block that a seat put in a cell: from the supply, or by a shift `from` another cell. */
export interface Step extends Cell {
  seat: number;
  from?: Cell;
}

/** A cell that the player may choose: the top block to lift, or where `block` would land. */
export interface Offer extends Cell {
  block?: Kind;
  gain?: number;
}

/** What to draw. The controls change it to show a move that is not yet sent. */
export interface Picture {
  stacks: Stacks;
  supply: View["supply"];
  /** The seat whose tiles stand beside the stacks, in `order`; null if no tiles are known. */
  shown: { seat: number; order: Column } | null;
  /** The block that the last turn shifted, while it is on top. */
  frozen: Cell | null;
  /** Steps to point out, oldest first. The last `moving` of them are animated. */
  steps: readonly Step[];
  moving: number;
  offers?: readonly Offer[];
  chosenKind?: Kind;
  liftedSpot?: number;
  liftedTile?: number;
}
