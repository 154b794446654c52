// Bringing the page up to date in place, so that focus, scrolling and half-typed text survive.
import { reveal } from "./fields.js";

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
    if (name === "open" || value === old.getAttribute(name)) continue;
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

export async function refresh() {
  const mine = ++newest;
  const html = await fetch(location.href).then((response) => response.ok && response.text()).catch(() => null);
  if (!html || mine !== newest) return;
  const focused = document.activeElement;
  const section = focused.closest("main section[id], main");
  morph(main, tidy(new DOMParser().parseFromString(html, "text/html").getElementById("main")));
  if (!focused.isConnected && section) {
    Object.assign(section.isConnected ? section : main, { tabIndex: -1 }).focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}

tidy(main);
