// Reads server-sent events from a response. Unlike EventSource, fetch can send the token, and
// sees the comments that prove a quiet connection alive.

/**
 * Each event, and each comment as one without a name. Ends when the connection does.
 * @param {Response} response
 */
export async function* readEvents(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => null);
    if (!chunk || chunk.done) return;
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const block of blocks) yield { name: field(block, "event"), data: field(block, "data") };
  }
}

/**
 * @param {string} block
 * @param {string} name
 */
function field(block, name) {
  return block
    .split("\n")
    .filter((line) => line.startsWith(`${name}:`))
    .map((line) => line.slice(name.length + 1).trimStart())
    .join("\n");
}
