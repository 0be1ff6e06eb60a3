// Views describe what they show with `h`, and `render` changes only what differs, so that focus,
// scrolling and a drag survive every update. Text only ever becomes a text node: no string is
// parsed as markup anywhere in the page.

/**
 * Attributes by name. `key` tells siblings apart, `style` is an object of CSS properties, `onX` is a
 * listener for the event `x`, and `value` and `checked` set the element's properties.
 * @typedef {Record<string, any>} Props
 */
/** @typedef {{ tag: string, props: Props, children: Child[] }} Description */
/** @typedef {Description | string | number | false | null | undefined} Child */
/** @typedef {Child | Child[]} Content */
/** @typedef {{ node: Element | Text, from: Description | string, children: Map<unknown, Drawn> }} Drawn */

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "g", "path", "circle", "line", "rect"]);

/** @type {WeakMap<Element, Map<unknown, Drawn>>} */
const roots = new WeakMap();

/**
 * Describes an element.
 * @param {string} tag
 * @param {Props} [props]
 * @param {...Content} children
 * @returns {Description}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: children.flat() };
}

/**
 * Makes `container` show `content`.
 * @param {Element} container
 * @param {...Content} content
 */
export function render(container, ...content) {
  roots.set(container, patchChildren(container, roots.get(container) ?? new Map(), content.flat()));
}

/**
 * The element of index.html with this id.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no element #${id}`);
  return element;
}

/**
 * Joins the class names that apply.
 * @param {...(string | false | null | undefined)} names
 */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * @param {Element} parent
 * @param {Map<unknown, Drawn>} before
 * @param {Child[]} children
 */
function patchChildren(parent, before, children) {
  /** @type {Map<unknown, Drawn>} */
  const after = new Map();
  children.forEach((child, position) => {
    if (child === null || child === undefined || child === false) return;
    const next = typeof child === "object" ? child : String(child);
    const key = typeof next === "object" && "key" in next.props ? `#${next.props.key}` : position;
    if (!after.has(key)) after.set(key, patch(before.get(key), next));
  });
  for (const [key, drawn] of before) {
    if (after.get(key) !== drawn) drawn.node.remove();
  }
  let place = parent.firstChild;
  for (const { node } of after.values()) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
  return after;
}

/**
 * @param {Drawn | undefined} drawn
 * @param {Description | string} next
 * @returns {Drawn}
 */
function patch(drawn, next) {
  if (typeof next === "string") {
    if (!(drawn?.node instanceof Text)) {
      return { node: new Text(next), from: next, children: new Map() };
    }
    if (drawn.from !== next) drawn.node.data = drawn.from = next;
    return drawn;
  }
  if (!drawn || typeof drawn.from === "string" || drawn.from.tag !== next.tag) {
    const node = SVG_TAGS.has(next.tag)
      ? document.createElementNS(SVG, next.tag)
      : document.createElement(next.tag);
    return patch({ node, from: h(next.tag), children: new Map() }, next);
  }
  const element = /** @type {HTMLElement} */ (drawn.node);
  drawn.children = patchChildren(element, drawn.children, next.children);
  const before = drawn.from.props;
  for (const name in before) {
    if (!(name in next.props)) setProp(element, name, before[name], undefined);
  }
  for (const name in next.props) setProp(element, name, before[name], next.props[name]);
  drawn.from = next;
  return drawn;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {any} before
 * @param {any} value
 */
function setProp(element, name, before, value) {
  if (before === value || name === "key") return;
  if (name === "style") {
    for (const property in { ...before, ...value }) {
      const wanted = value?.[property];
      if (wanted !== before?.[property]) element.style.setProperty(property, wanted ?? null);
    }
  } else if (name === "value" || name === "checked") {
    Reflect.set(element, name, value);
  } else if (name.startsWith("on")) {
    Reflect.set(element, name.toLowerCase(), value ?? null);
  } else if (value === null || value === undefined || (value === false && !name.includes("-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value);
  }
}
