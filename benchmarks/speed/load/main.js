/**
 * Usage: node main.js SERVER PORT GAME MATCHES MOVES_PER_SECOND
 *
 * It plays until its input closes. Each line of input is answered with the figures since the last.
 */

import { createInterface } from "node:readline";
import { Gauge, pacer } from "./gauge.js";
import { playOnPeer } from "./peer.js";
import { playOnSerai } from "./serai.js";

const [server, port, game, matches, rate] = process.argv.slice(2);
const play = { serai: playOnSerai, peer: playOnPeer }[server];
const gauge = new Gauge();

for (let table = 0; table < Number(matches); table++) {
  // Each table has a loopback address of its own, so that the rate limits can stay on.
  const localAddress = `127.1.${Math.floor(table / 250)}.${1 + (table % 250)}`;
  play({ port: Number(port), localAddress }, gauge, pacer(rate / matches), game);
}

for await (const _ of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(gauge.read()));
}
process.exit();
