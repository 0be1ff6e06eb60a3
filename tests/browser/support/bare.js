// A tab that nothing watches, for the benchmark. Playwright has the browser copy every request and
// websocket frame to it, which on a large graph takes more time than the page does.

import { spawn } from "node:child_process";
import { once } from "node:events";

import { FLAGS, findChromium } from "./chromium.js";
import { folder } from "./engine.js";

const QUIET = [
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-extensions",
  "--disable-sync",
  "--disable-dev-shm-usage",
];

/** Starts Chromium with one blank tab, and speaks the DevTools protocol to it over a pipe. */
export async function bareTab() {
  const flags = [...FLAGS, ...QUIET, "--headless", "--remote-debugging-pipe"];
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const child = spawn(findChromium(), [...flags, `--user-data-dir=${folder()}`, "about:blank"], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const exited = once(child, "exit");

  const waiting = new Map();
  let [sent, unread] = [0, ""];
  child.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) {
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
    }
  });
  const call = async (method, params, sessionId) => {
    const id = ++sent;
    child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((resolve) => waiting.set(id, resolve));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };

  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
  const send = (method, params) => call(method, params, sessionId);
  await send("Page.enable");
  const screen = { width: 1440, height: 900, deviceScaleFactor: 1, mobile: false };
  await send("Emulation.setDeviceMetricsOverride", screen);
  return {
    send,
    /** Calls a function in the page, and gives its result. */
    async evaluate(work, argument) {
      const { result, exceptionDetails } = await send("Runtime.evaluate", {
        expression: `(${work})(${JSON.stringify(argument)})`,
        awaitPromise: true,
        returnByValue: true,
      });
      if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
      return result.value;
    },
    close() {
      child.stdio[3].end();
      return exited;
    },
  };
}
