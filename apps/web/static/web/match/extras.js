// What a match offers beside play: resigning, reporting, and checking its chance.

/** @import { Game, Match, Schemas } from "../contract.js" */
/** @import { Feed } from "./feed.js" */

import { html } from "/static/matches/dom.js";
import { seatNames } from "/static/matches/story.js";
import { get, write } from "../api.js";
import { notify } from "../notices.js";
import { action, ask, chooser, hint, labelled, openDialog, saveJson, slot } from "../widgets.js";
import { settingsOf } from "../wording.js";

/** @type {{value: Schemas["NewReport"]["reason"], label: string}[]} */
const REASONS = [
  { value: "cheating", label: "Cheating" },
  { value: "collusion", label: "Teaming up with another player" },
  { value: "stalling", label: "Stalling" },
  { value: "abuse", label: "Abuse" },
  { value: "offensive_name", label: "An offensive name" },
  { value: "other", label: "Something else" },
];

/**
 * @param {Game} game
 * @param {Feed} feed
 */
export function createExtras(game, feed) {
  const element = html("div", { class: "stack extras" });
  const fill = slot(element);

  /** @param {Match} match */
  function update(match) {
    const { you, seats, status } = match;
    const mayResign = you && status === "active" && !seats[you.seat].forfeited;
    const mayReport = you && rivals(match).length > 0;
    const settings = settingsOf(match, game);
    fill([mayResign, mayReport, settings], () => [
      html(
        "div",
        { class: "row" },
        mayResign && action("Resign", () => askToResign(feed), { class: "danger" }),
        mayReport && action("Report", () => askToReport(feed.match)),
        action("Fair chance", () => showFairness(feed.match)),
      ),
      hint(settings),
    ]);
  }

  return { element, update };
}

/** @param {Match} match */
function rivals({ seats, you }) {
  return seats.filter(({ seat, player }) => player && seat !== you?.seat);
}

/** @param {Feed} feed */
function askToResign(feed) {
  const onSubmit = async () =>
    feed.offer(await write("post", "/matches/{match_id}/resign", { match_id: feed.match.id }));
  const warning = "You will rank below everyone who stays. This cannot be undone.";
  ask("Resign?", { submit: "Resign the match", kind: "danger", onSubmit }, html("p", {}, warning));
}

/** @param {Match} match */
function askToReport(match) {
  const names = seatNames(match);
  const people = rivals(match).map(({ seat }) => ({ value: seat, label: names[seat] }));
  const [seat, reason] = [chooser("Player", people), chooser("Reason", REASONS)];
  /** @param {Record<string, string>} values */
  const onSubmit = async ({ comment }) => {
    const report = { seat: seat.read(), reason: reason.read(), seq: match.seq, comment };
    await write("post", "/matches/{match_id}/reports", { match_id: match.id }, report);
    notify("Thank you. The staff have your report.");
  };
  const comment = html("textarea", { name: "comment", maxlength: 2000, rows: 3 });
  const fields = [seat.element, reason.element, labelled("What happened? (optional)", comment)];
  ask("Report a player", { submit: "Send the report", onSubmit }, ...fields);
}

/** @param {Match} match */
function showFairness({ id, game, fairness: { commitment, secret } }) {
  const saveRecord = async () =>
    saveJson(`${game}-${id}.json`, await get("/matches/{match_id}/record", { match_id: id }));
  const intro =
    "All chance in this match comes from one secret, mixed with random text from each player. " +
    "The server fixed the secret before play, and showed its SHA-256 fingerprint:";
  const ending = secret
    ? [
        html("p", {}, "The match is over, so here is the secret:"),
        html("code", { class: "digest" }, secret),
        hint("With the record, ", html("code", {}, "serai verify"), " checks every move and draw."),
        action("Download the record", saveRecord),
      ]
    : [html("p", {}, "The secret itself is shown here when the match is over.")];
  const fingerprint = html("code", { class: "digest" }, commitment);
  openDialog("Fair chance", html("p", {}, intro), fingerprint, ...ending);
}
