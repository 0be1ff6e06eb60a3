// A tab on the page, with a record of what the browser did and complained about.

import { join } from "node:path";

import { ROOT } from "./engine.js";

/** With PAGE_FROM_DISK set, edits to the page's files show without a new build of the command. */
const FROM_DISK = Boolean(process.env.PAGE_FROM_DISK);

export async function visit(browser, url, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    ...options,
  });
  context.setDefaultTimeout(60_000);
  if (FROM_DISK) {
    await context.route("**/assets/**", (route) => {
      const file = route.request().url().split("/assets/")[1];
      return route.fulfill({ path: join(ROOT, "crates/flowgauge-server/page", file) });
    });
  }
  const page = await context.newPage();
  const log = { errors: [], requests: [], sockets: [] };
  page.on("pageerror", (error) => log.errors.push(error.stack));
  page.on("console", (message) => {
    // A refused request or a lost connection is the page's to handle, and is tested as such.
    const network = /^Failed to load resource|^WebSocket connection/.test(message.text());
    if (message.type() === "error" && !network) log.errors.push(message.text());
  });
  page.on("request", (request) => log.requests.push(request.url()));
  page.on("websocket", (socket) => log.sockets.push(socket));
  await page.goto(url);
  return Object.assign(page, { log });
}

/** The card of an operator or a closed scope. */
export function card(page, id) {
  return page.locator(`.card[data-id=${JSON.stringify(id)}]`);
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}
