// Colours are CSS values made from the tokens of style/theme.css, so that they follow the theme.

const STEPS = 12;

/** @type {Map<string, string>} */
const resolved = new Map();

/**
 * A scale through the named tokens. It has few steps, so that a canvas can draw in batches.
 * @param {...string} tokens
 * @returns {(share: number) => string}
 */
export function scale(...tokens) {
  const colors = Array.from({ length: STEPS + 1 }, (_, step) => {
    const place = (step / STEPS) * (tokens.length - 1);
    const lower = Math.min(Math.floor(place), tokens.length - 2);
    const upperShare = Math.round((place - lower) * 100);
    return `color-mix(in oklab, var(${tokens[lower]}), var(${tokens[lower + 1]}) ${upperShare}%)`;
  });
  return (share) => colors[Math.round(Math.min(1, Math.max(0, share)) * STEPS)];
}

/**
 * A CSS colour in a form that a canvas takes.
 * @param {string} color
 */
export function resolve(color) {
  let value = resolved.get(color);
  if (value === undefined) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = color;
    value = getComputedStyle(probe).color;
    probe.remove();
    resolved.set(color, value);
  }
  return value;
}

/** To be called when the theme has changed. */
export function forgetColors() {
  resolved.clear();
}
