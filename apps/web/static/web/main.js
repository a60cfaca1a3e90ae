import { seatNames } from "/static/matches/story.js";
import { loadGame } from "./games.js";
import { Courier } from "./match/courier.js";
import { Feed } from "./match/feed.js";
import { until } from "./time.js";

const id = location.hash.split("/")[2];
if (id) {
  const feed = await Feed.load(id, new AbortController().signal);
  const game = await loadGame(feed.match.game);
  const play = game.play.createPlay({ send: (body) => courier.send(body) });
  const courier = new Courier(game, feed, { changed: draw, failed: console.warn });
  let seen = feed.match.seq;
  function draw() {
    const { match } = feed;
    if (!match.state) return;
    const wait = match.you?.prompt ? until(match.you.prompt.opens_at) : Number.NaN;
    if (wait > 0) setTimeout(draw, wait);
    const log = feed.log.slice(0, match.seq);
    const scene = { match, names: seatNames(match), log, fresh: match.seq - seen };
    seen = match.seq;
    play.update(scene, wait <= 0 && !courier.busy);
  }
  document.querySelector("main")?.append(play.element);
  feed.onView = draw;
  draw();
  courier.resume();
  await feed.follow();
}
