// Notices. One tells what the user just did; news from Kade piles up beside it. Text only ever goes in as text.
const shelf = document.getElementById("toasts");
const SECONDS = 10;
const MOST_NEWS = 3;

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

export function dismiss() {
  shelf.querySelector(".toast:not(.news)")?.remove();
}

// `actions` maps a button's label to what it does. One that `stays` waits to be dismissed.
export function toast(text, { actions = {}, stays = false, news = false, focus = false } = {}) {
  const notice = element("div", news ? "toast news" : "toast");
  notice.append(element("p", "", text));
  const back = document.activeElement;
  for (const [label, action] of Object.entries({ ...actions, "✕": () => {} })) {
    const button = notice.appendChild(element("button", "small", label));
    if (label === "✕") button.setAttribute("aria-label", "Dismiss");
    button.addEventListener("click", () => (notice.remove(), back.focus({ preventScroll: true }), action()));
  }
  if (!news) dismiss();
  shelf.append(notice);
  for (const old of [...shelf.querySelectorAll(".news")].slice(0, -MOST_NEWS)) old.remove();
  if (focus) Object.assign(notice, { tabIndex: -1 }).focus();
  const fade = () => setTimeout(() => (notice.matches(":hover, :focus-within") ? fade() : notice.remove()), SECONDS * 1000);
  if (!stays) fade();
}
