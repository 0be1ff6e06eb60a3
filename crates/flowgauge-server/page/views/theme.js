// Light or dark: the system's choice, until the user makes their own.

import { changed } from "../data/state.js";
import { forgetColors } from "../lib/colors.js";

const KEY = "flowgauge-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {string | null} */
let chosen = null;

function applyTheme() {
  const dark = chosen ? chosen === "dark" : systemIsDark.matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  forgetColors();
  changed();
}

export function followTheme() {
  try {
    chosen = localStorage.getItem(KEY);
  } catch {
    // The browser forbids storage, so a choice lasts only until the next reload.
  }
  systemIsDark.onchange = applyTheme;
  applyTheme();
}

export function toggleTheme() {
  chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
  try {
    localStorage.setItem(KEY, chosen);
  } catch {
    // As above.
  }
}
