/** Usage: node server.js PORT [DATABASE_URL]. Without a database, it stores nothing. */

import { PostgresStore } from "bgio-postgres";
import { Server } from "boardgame.io/dist/cjs/server.js";
import { caprice } from "./game.js";

const [port, url] = process.argv.slice(2);
const db = url ? new PostgresStore(url, { logging: false, pool: { max: 16 } }) : undefined;

const server = Server({ games: [caprice], db, origins: false });
// `run` takes no host, and would listen on every interface.
await server.run({ port: { host: "127.0.0.1", port: Number(port) } });
