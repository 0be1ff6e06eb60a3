// The real `flowgauge` command, as a child process on a free loopback port.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BINARY = process.env.FLOWGAUGE_BINARY ?? join(ROOT, "target/debug/flowgauge");

const scratch = mkdtempSync(join(tmpdir(), "flowgauge-page-"));
const children = new Set();
process.on("exit", () => {
  stopAll();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function stopAll() {
  for (const child of children) child.kill("SIGKILL");
}

/** A new folder that is removed when the process exits. */
export function folder() {
  return mkdtempSync(join(scratch, "folder-"));
}

/** A scenario of tests/scenarios that goes on until it is stopped, or for at most ten minutes. */
export function endless(name) {
  const text = readFileSync(join(ROOT, "tests/scenarios", `${name}.toml`), "utf8");
  return text.replace(/^duration = .*$/m, 'duration = "10m"');
}

/** The text of a scenario. Without `links`, each operator feeds the next. */
export function scenario(name, operators, links, duration = "10m") {
  links ??= operators.slice(1).map(({ id }, index) => ({ from: operators[index].id, to: id }));
  const table = (title) => (fields) =>
    [
      title,
      ...Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ].join("\n");
  return [
    table("")({ name, duration }),
    ...operators.map(table("[[operator]]")),
    ...links.map(table("[[link]]")),
  ].join("\n\n");
}

export function simulate(text, options) {
  const file = join(folder(), "scenario.toml");
  writeFileSync(file, text);
  return start(["simulate", file, "--stay"], options);
}

/** Runs a scenario of tests/scenarios from its own file, for at most ten minutes. */
export function simulateFile(name, options) {
  return start(["simulate", `tests/scenarios/${name}.toml`, "--for", "10m", "--stay"], options);
}

export function demo(path) {
  return start(["demo", path, "--for", "10m", "--stay"]);
}

export function serve(options) {
  return start(["serve"], options);
}

async function start(command, { store = folder(), port = 0, token } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("FLOWGAUGE_"));
  const env = { ...Object.fromEntries(inherited), ...(token && { FLOWGAUGE_TOKEN: token }) };
  const flags = ["--listen", `127.0.0.1:${port}`, "--store", store];
  const child = spawn(BINARY, [...command, ...flags], { env, cwd: ROOT });
  children.add(child);
  const exited = once(child, "exit").then(() => children.delete(child));

  let said = "";
  const origin = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        const found = (said += text).match(/(http:\/\/127\.0\.0\.1:\d+)\D/);
        if (found) resolve(found[1]);
      });
    }
    exited.then(() => reject(new Error(`flowgauge exited before it listened:\n${said}`)), reject);
  });
  const engine = {
    url: `${origin}/`,
    port: Number(new URL(origin).port),
    store,
    get: async (route) => (await fetch(`${origin}/${route}`)).json(),
    /** Waits for a status of which `holds` is true. */
    until: (holds) =>
      eventually(async () => {
        const status = await engine.get("api/status");
        return status.run && holds(status) && status;
      }),
    /** Stops the sources as Ctrl-C does, and gives the report. */
    finish() {
      child.kill("SIGINT");
      return engine.until(({ run }) => run.state !== "running");
    },
    signal: (name) => child.kill(name),
    kill() {
      child.kill("SIGKILL");
      return exited;
    },
  };
  return engine;
}

/** Retries `attempt` until it neither throws nor gives false or undefined. */
export async function eventually(attempt, patienceMs = 60_000) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    let failure = new Error(`It never held: ${attempt}`);
    try {
      const result = await attempt();
      if (result !== false && result !== undefined) return result;
    } catch (error) {
      failure = error;
    }
    if (Date.now() > deadline) throw failure;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}
