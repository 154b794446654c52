// Uploading files to import, and following an import while Kade works on it.
import { refresh } from "./page.js";

const LOOK_SECONDS = 1;

async function upload(form) {
  const { user, csrf } = document.body.dataset;
  const request = { method: "POST", headers: { "X-CSRF-Token": csrf }, body: new FormData(form) };
  const response = await fetch(`/users/${encodeURIComponent(user)}/imports`, request).catch(() => null);
  if (!response) throw new Error("The upload failed. Is Kade running, and are the files under 100 MB?");
  if (!response.ok) throw new Error((await response.json()).error);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "upload") return;
  event.preventDefault();
  const [button, problem] = [form.querySelector("button"), form.querySelector(".error")];
  button.disabled = true;
  try {
    await upload(form);
    form.reset();
    delete form.dataset.edited;
    await refresh();
  } catch (error) {
    problem.textContent = error.message;
  }
  button.disabled = false;
});

setInterval(() => document.querySelector("[data-busy]") && refresh(), LOOK_SECONDS * 1000);
