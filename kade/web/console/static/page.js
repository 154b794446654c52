// Bringing the page up to date in place, so that focus, scrolling and half-typed text survive.
import { remember, reveal } from "./fields.js";

const main = document.getElementById("main");
let newest = 0;

const alike = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-keep], form[data-edited]") || old.isEqualNode(fresh)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "tabindex" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const spare = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((node) => {
    const at = spare.findIndex((candidate) => alike(candidate, node));
    return [at < 0 ? null : spare.splice(0, at + 1).at(-1), node];
  });
  const kept = new Set(pairs.map(([twin]) => twin));
  for (const node of [...old.childNodes]) if (!kept.has(node)) node.remove();
  pairs.forEach(([twin, node], index) => (twin ? morph(twin, node) : old.insertBefore(node, old.childNodes[index] ?? null)));
}

// Spaces between blocks would pair up with each other, and pull the blocks around them out of step.
function tidy(root) {
  for (const parent of [root, ...root.querySelectorAll("div, ul, ol, li, section, article, details, form, header")]) {
    for (const node of [...parent.childNodes]) if (node.nodeType === Node.TEXT_NODE && !node.data.trim()) node.remove();
  }
  reveal(root);
  return root;
}

// The page as Kade would show it now, or null if that cannot be had.
export async function fresh() {
  const html = await fetch(location.href).then((response) => response.ok && response.text()).catch(() => null);
  return html ? tidy(new DOMParser().parseFromString(html, "text/html").getElementById("main")) : null;
}

// When the focused control goes, focus moves to the row or section that takes its place, never to another button.
function placeOf(control) {
  const places = () => [...main.querySelectorAll("li, article, section, details, form")].filter((one) => one.checkVisibility());
  const index = places().findLastIndex((one) => one.contains(control));
  return () => index >= 0 && (places()[index] ?? places().at(-1));
}

export async function refresh() {
  const mine = ++newest;
  const page = await fresh();
  if (!page || mine !== newest) return;
  const focused = document.activeElement;
  const [place, was] = [placeOf(focused), focused.dataset.call];
  morph(main, page);
  reveal(main);
  remember(main);
  const gone = !focused.isConnected || focused.dataset.call !== was;
  if (gone && place()) Object.assign(place(), { tabIndex: -1 }).focus({ preventScroll: true });
  document.dispatchEvent(new Event("refreshed"));
}

remember(tidy(main));
