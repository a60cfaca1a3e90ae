/** Safe retries and a resumed stream. Neither depends on the game. */

import { setTimeout as sleep } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Client } from "openapi-fetch";
import type { components, paths } from "./serai-api.js";

export type Api = Client<paths>;
export type Schemas = components["schemas"];
type Message = Schemas["MoveMessage"] | Schemas["MatchMessage"];

const ATTEMPTS = 10;
const SILENCE_MS = 30_000; // A live stream sends something every 10 s.

const lost = () => null;

function pause(failures: number, retryAfter?: string | null): Promise<void> {
  const backOff = Math.min(2 ** failures / 10, 30) * Math.random();
  return sleep(1000 * (backOff + (Number(retryAfter) || 0)));
}

async function sendOnce(request: Request): Promise<Response> {
  const connection = new AbortController();
  const silence = setTimeout(() => connection.abort(), SILENCE_MS).unref();
  const response = await fetch(request.clone(), { signal: connection.signal });
  if (response.body && response.headers.get("Content-Type") === "text/event-stream") {
    const watched = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        silence.refresh();
        output.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(watched), response);
  }
  // A connection can also break in the middle of the body.
  const body = await response.arrayBuffer().finally(() => clearTimeout(silence));
  return new Response(body.byteLength ? body : null, response);
}

/** Sends a request again, unchanged, until the server gives an answer that will stand. */
export async function fetchWithRetries(request: Request): Promise<Response> {
  if (request.method === "POST") request.headers.set("Idempotency-Key", crypto.randomUUID());
  for (let failures = 0; failures < ATTEMPTS; failures++) {
    const response = await sendOnce(request).catch(lost);
    if (response && response.status !== 429 && response.status < 500) return response;
    await pause(failures, response?.headers.get("Retry-After"));
  }
  throw new Error(`No answer from ${request.url}`);
}

/** Every entry of the log once, and the current view after each batch, until the end. */
export async function* follow(api: Api, matchId: string): AsyncGenerator<Message> {
  let lastId = "0";
  for (let failures = 0; ; await pause(failures++)) {
    const { data: stream, error } = await api.GET("/api/v1/matches/{match_id}/stream", {
      params: { path: { match_id: matchId }, header: { "Last-Event-ID": lastId } },
      parseAs: "stream",
    });
    if (!stream) throw new Error(error?.detail);
    const events = stream
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    const next = async () => (await events.read().catch(lost))?.value;
    for (let sent = await next(); sent; sent = await next()) {
      const { event, id, data } = sent;
      if (!id || (event !== "move" && event !== "match")) continue;
      // Here text becomes a type on the document's word, as openapi-fetch does for each response.
      yield { event, id, data: JSON.parse(data) };
      if (id === "end") return;
      [lastId, failures] = [id, 0];
    }
  }
}
