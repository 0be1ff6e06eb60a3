// The Chromium that is installed on this machine.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const FLAGS = ["--disable-gpu", "--disable-quic"];

export function findChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  const program = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!program) throw new Error("Put Chromium on PATH, or name its program in CHROMIUM.");
  return program;
}

export function launch() {
  return chromium.launch({ executablePath: findChromium(), args: FLAGS });
}
