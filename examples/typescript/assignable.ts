/** Compiled, never run: what openapi-fetch returns must fit the document's named types. */

import type { MethodResponse } from "openapi-fetch";
import type { Api, Schemas } from "./connection.js";

type Fits<Reply extends Schemas[Name], Name extends keyof Schemas> = Reply;

export type Replies = [
  Fits<MethodResponse<Api, "get", "/api/v1/matches/{match_id}/moves">, "LogPage">,
  Fits<MethodResponse<Api, "get", "/api/v1/matches/{match_id}/legal-moves">, "LegalMoves">,
  Fits<MethodResponse<Api, "get", "/api/v1/matches/{match_id}/record">, "MatchRecord">,
  Fits<MethodResponse<Api, "get", "/api/v1/me/export">, "PlayerExport">,
];
