// Starts the web table.

import { link } from "./api.js";
import { startFrame } from "./frame.js";
import { notify, startNotices } from "./notices.js";
import { redraw, startRouter } from "./router.js";
import { gameScreen } from "./screens/game.js";
import { homeScreen } from "./screens/home.js";
import { matchScreen } from "./screens/match.js";
import { notePlayer } from "./session.js";
import { onChangeElsewhere } from "./storage.js";

startNotices();
startFrame();
startRouter({
  "": homeScreen,
  games: gameScreen,
  matches: matchScreen,
});

link.addEventListener("signed-out", () => {
  notify("This device has been signed out.");
  redraw();
});

onChangeElsewhere("token", () => {
  notePlayer(null);
  redraw();
});
