// What stands in for a screen that cannot be shown.

/** @import { Screen } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { Missing, Refusal } from "../api.js";
import { explain } from "../notices.js";
import { forgetPlayer } from "../session.js";
import { action } from "../widgets.js";

/**
 * @param {unknown} error
 * @returns {Screen}
 */
export function failureScreen(error) {
  const code = error instanceof Refusal ? error.problem.code : null;
  if (error instanceof Missing || code === "not_found") {
    const text = "The link may be mistyped, or lead to a private match that you are not in.";
    return apology("Nothing here", text);
  }
  if (code === "suspended") {
    const signOut = () => {
      forgetPlayer();
      location.reload();
    };
    return apology("Account suspended", explain(error), action("Sign out", signOut));
  }
  const again = action("Try again", () => location.reload(), { class: "primary" });
  return apology("That did not work", explain(error), again);
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} [remedy]
 */
function apology(title, text, remedy) {
  const home = html("a", { class: "button", href: "#/" }, "Go to the games");
  const element = html(
    "div",
    { class: "narrow card stack" },
    html("h1", {}, title),
    html("p", {}, text),
    html("div", { class: "row" }, remedy, home),
  );
  return { title, element };
}
