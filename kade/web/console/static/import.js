// Uploading files to import, and following an import while Kade works on it.
import { call } from "./api.js";
import { refresh } from "./page.js";

const LOOK_SECONDS = 1;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "upload") return;
  event.preventDefault();
  const [button, problem] = [form.querySelector("button"), form.querySelector(".error")];
  button.disabled = true;
  try {
    await call("POST imports", new FormData(form));
    form.reset();
    delete form.dataset.edited;
    await refresh();
  } catch (error) {
    problem.textContent = error.status ? error.message : "The upload failed. Is Kade running, and are the files under 100 MB?";
  }
  button.disabled = false;
});

setInterval(() => document.querySelector("[data-busy]") && refresh(), LOOK_SECONDS * 1000);
