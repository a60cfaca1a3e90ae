// Where an invite link leads. Opening it seats nobody, since a chat app's preview opens links too.

/** @import { Screen, Visit } from "../contract.js" */

import { html } from "/static/matches/dom.js";
import { sitDown } from "../seating.js";
import { ensurePlayer, me, rename } from "../session.js";
import { field, form, hint, nameField } from "../widgets.js";

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function joinScreen({ path: [linked] }) {
  /** @param {Record<string, string>} values */
  async function onSubmit({ code, name }) {
    const wanted = name?.trim();
    await ensurePlayer(wanted);
    // A wrong code leaves the guest that was made for it, under the name that was typed then.
    if (wanted && wanted !== me()?.name) await rename(wanted);
    await sitDown("/matches/join", { code }, { replace: true });
  }
  const player = me();
  const title = linked ? "You are invited to a match" : "Join with an invite code";
  const code = { name: "code", value: linked, required: true, maxlength: 64, spellcheck: "false" };
  const signIn = `#/account?then=${encodeURIComponent(`join/${linked ?? ""}`)}`;
  const element = html(
    "div",
    { class: "narrow card stack" },
    html("h1", {}, title),
    form(
      { submit: "Take a seat", onSubmit },
      field("Invite code", { ...code, autocomplete: "off", autocapitalize: "characters" }),
      !player && nameField("Your name (optional)"),
    ),
    player
      ? hint(`You will play as ${player.name}.`)
      : hint("You need no account. If you have one, ", html("a", { href: signIn }, "sign in"), "."),
  );
  return { title, element };
}
