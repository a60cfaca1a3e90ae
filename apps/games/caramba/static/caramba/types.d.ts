/** Caramba's part of the generated API types. */

import type { components } from "serai-api";
import type { Scene as SceneOf } from "/static/matches/game.js";

type Schemas = components["schemas"];

export type State = Schemas["CarambaView"];
export type Match = Schemas["CarambaMatch"] & { state: State };
export type Entry = Schemas["LogEntry"];
export type Scene = SceneOf<Match, Entry>;
export type Roll = Schemas["Roll"];
export type Pawns = Schemas["CarambaPawns"];
export type Colour = keyof Pawns;

export interface Events {
  rolling_started: Schemas["RollingStarted"];
  dice_rolled: Schemas["DiceRolled"];
  pawn_taken: Schemas["PawnTaken"];
  centre_emptied: Schemas["CentreEmptied"];
  pawns_tallied: Schemas["PawnsTallied"];
}

/** Where a piece stands on the board, and how large it is there. */
export interface Spot {
  x: number;
  y: number;
  scale?: number;
}
