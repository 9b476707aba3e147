// Builds elements. Text is only ever added as text, so nothing that a user wrote can become markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * Return a new element. An attribute such as `onclick` is a listener, and one that is false is left out.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * Replace what an element holds. A child that stays is not disturbed, so somebody who is typing in it can go on.
 * If the focus was on a child with a `data-key`, it moves to that child's successor.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const key = element.contains(focused) ? focused?.getAttribute("data-key") : null;
  const nodes = children.flat().map((child) => (typeof child === "string" && child ? new Text(child) : child));
  setChildren(element, nodes.filter((node) => node instanceof Node));
  const successor = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/** Give an element these children, without moving any that is already in its place. @param {Element} element @param {Node[]} nodes */
function setChildren(element, nodes) {
  for (const child of [...element.childNodes]) {
    if (!nodes.includes(child)) child.remove();
  }
  let next = element.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
}

/** @param {Record<string, unknown>} conditions Each class, with whether the element has it. */
export function classes(conditions) {
  return Object.keys(conditions).filter((name) => conditions[name]).join(" ");
}

/** @param {string} label @param {() => unknown} onclick @param {Attributes} attributes */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", "data-key": label, onclick: () => onclick(), ...attributes }, label);
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control, hint = "") {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("span", { class: "faint" }, hint));
}

/** @param {string | Node} label @param {Attributes} attributes */
export function checkbox(label, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
}

/** @param {(string | [string, string])[]} options Each value, perhaps with its label. @param {Attributes} attributes */
export function select(options, chosen = "", attributes = {}) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return h("select", attributes, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

/** Return a form that calls `submit` in place of loading a page, and looks busy meanwhile. @param {() => unknown} submit @param {...(Child | Child[])} children */
export function form(submit, ...children) {
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    element.setAttribute("aria-busy", "true");
    try {
      await submit();
    } finally {
      element.removeAttribute("aria-busy");
    }
  };
  const element = h("form", { class: "stack", onsubmit }, ...children);
  return element;
}

/**
 * Return a row of tabs, of which one is selected.
 * @param {string} label @param {Record<string, string>} titles @param {string} chosen @param {(name: string) => void} choose
 */
export function tabs(label, titles, chosen, choose) {
  const buttons = Object.entries(titles).map(([name, title]) =>
    button(title, () => choose(name), {
      role: "tab",
      "aria-selected": String(name === chosen),
      "data-tab": name,
      "data-key": `tab-${name}`,
    }),
  );
  return h("div", { class: "tabs", role: "tablist", "aria-label": label }, buttons);
}

/** Return a text in which anything between backticks is set as code. @param {string} text */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));
}

/** Offer a text as a file to save. @param {string} name @param {string} text @param {string} type */
export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Change some parameters of the page's address without loading it again. @param {Record<string, string>} changes */
export function setAddress(changes) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

/** @param {string} name */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}
