// Importing a calendar file.
import { call } from "./api.js";
import { showReceipt } from "./forms.js";
import { refresh } from "./page.js";
import { toast } from "./toast.js";

document.addEventListener("change", async ({ target }) => {
  const file = target.matches("[data-calendar-file]") && target.files[0];
  if (!file) return;
  try {
    showReceipt(await call(`POST calendars/file?name=${encodeURIComponent(file.name)}`, file));
  } catch (error) {
    toast(error.message, { stays: true });
  }
  target.value = "";
  delete target.form.dataset.edited;
  await refresh();
});
