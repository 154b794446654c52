// One notice at a time. Text only ever goes in as text.
const shelf = document.getElementById("toasts");
const SECONDS = 10;

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

// `actions` maps a button's label to what it does. One that `stays` waits to be dismissed.
export function toast(text, { actions = {}, stays = false } = {}) {
  const notice = element("div", "toast");
  notice.append(element("p", "", text));
  for (const [label, action] of Object.entries({ ...actions, "✕": () => {} })) {
    const button = notice.appendChild(element("button", "small", label));
    if (label === "✕") button.setAttribute("aria-label", "Dismiss");
    button.addEventListener("click", () => (notice.remove(), action()));
  }
  shelf.replaceChildren(notice);
  const fade = () => setTimeout(() => (notice.matches(":hover, :focus-within") ? fade() : notice.remove()), SECONDS * 1000);
  if (!stays) fade();
}
