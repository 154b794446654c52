import { addRow, reveal } from "./fields.js";
import { perform, showReceipt } from "./forms.js";
import "./live.js";

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.call) return;
  event.preventDefault();
  perform(event.target);
});

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) if (!menu.contains(event.target)) menu.open = false;
  const button = event.target.closest("button[type=button]");
  // By the second half of a double click, another row's button may be under the pointer.
  if (!button || event.detail > 1) return;
  if (button.matches("[data-call]")) perform(button);
  if (button.matches("[data-print]")) print();
  if (button.matches("[data-add], [data-remove]")) button.form.dataset.edited = "";
  if (button.matches("[data-add]")) addRow(button);
  if (button.matches("[data-remove]")) button.closest("[data-row]").remove();
});

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".menu[open]")) target.lastElementChild.scrollIntoView({ block: "nearest" });
}, { capture: true });

document.addEventListener("input", ({ target: { form } }) => {
  if (!form) return;
  form.dataset.edited = "";
  reveal(form);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") {
    for (const menu of openMenus()) (menu.open = false), menu.firstElementChild.focus();
  } else if (key === "Enter" && !event.shiftKey && !event.isComposing && target.matches("[data-enter]")) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (key === "/" && !target.matches("input, textarea, select")) {
    const box = document.querySelector("[data-slash]");
    if (box) event.preventDefault(), box.focus();
  }
});

if (sessionStorage.receipt) showReceipt(JSON.parse(sessionStorage.receipt));
delete sessionStorage.receipt;
