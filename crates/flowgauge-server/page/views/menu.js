// A button that opens a small sheet. One is open at a time.

import { setState, state } from "../data/state.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

/**
 * @param {NonNullable<typeof state.menu>} id
 * @param {import("../lib/icons.js").IconName} iconName
 * @param {string} label
 * @param {() => import("../lib/dom.js").Content} content
 */
export function menu(id, iconName, label, content) {
  const open = state.menu === id;
  const onClick = () => setState({ menu: open ? null : id });
  return h(
    "div",
    { class: "menu" },
    h(
      "button",
      { id: `${id}-button`, class: "button", "aria-expanded": open, onClick },
      icon(iconName),
      h("span", { class: "button-label" }, label),
    ),
    open &&
      h("div", { class: `popover ${id}-menu`, role: "group", "aria-label": label }, content()),
  );
}

/** Closes the open menu when a click or the focus lands outside it. */
export function listenOutsideMenus() {
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, ({ target }) => {
      if (state.menu && target instanceof Element && !target.closest(".menu"))
        setState({ menu: null });
    });
  }
}
