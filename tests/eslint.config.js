// Run from the top of the repository, by .ci/checks/page.

import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Users' text must stay text: build elements with `h`.",
}));

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["crates/flowgauge-server/page/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-console": "error", "no-restricted-properties": ["error", ...MARKUP] },
  },
  {
    // These run in Node, and hand functions to the browser.
    files: ["tests/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
