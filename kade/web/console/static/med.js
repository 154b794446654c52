// The med form says what saving it would schedule.
import { call } from "./api.js";
import { wholeOf } from "./fields.js";

const form = document.getElementById("edit");
const line = document.getElementById("preview");
let timer;
let newest = 0;

async function preview() {
  const mine = ++newest;
  const body = { ...wholeOf(form), name: form.elements.name.value || "This med" };
  // Saving gives the reason for anything that cannot be previewed.
  const result = await call(form.dataset.preview, body).catch(() => null);
  if (mine !== newest) return;
  const doses = result?.next_doses.join(" · ");
  line.textContent = result ? `This means: ${result.schedule}.${doses ? ` Next: ${doses}.` : ""}` : "";
}

// All seven days are ticked to begin with, which nobody who picks "weeks" means.
function keepOneDay() {
  const days = [...form.querySelectorAll(".weekdays input")].filter((day) => !day.closest("[data-row]"));
  if (days.every((day) => day.checked)) for (const day of days) day.checked = day.dataset.bit === form.dataset.weekday;
}

form.addEventListener("input", ({ target }) => {
  if (target.name === "unit" && target.value === "week") keepOneDay();
  const row = target.closest("[data-row=times]");
  const other = { at: "after_hours", after_hours: "at" }[target.name];
  if (row && other && target.value) row.querySelector(`[name=${other}]`).value = "";
  clearTimeout(timer);
  timer = setTimeout(preview, 300);
});

preview();
