// A form or button with data-call makes that call, shows its receipt, and refreshes the page or goes to data-then.
import { call } from "./api.js";
import { bodyOf, conflictIn, isEdit, remember, reveal } from "./fields.js";
import { fresh, refresh } from "./page.js";
import { dismiss, toast } from "./toast.js";

const busy = new WeakSet();
let lastMessage = Promise.resolve();

// Messages reach Kade in the order they were typed: "undo" must not overtake what it undoes.
function send(route, body) {
  if (!route.endsWith("wait=0")) return call(route, body);
  return (lastMessage = lastMessage.catch(() => {}).then(() => call(route, body)));
}

export function showReceipt({ changes = [], reply, pending }) {
  const text = reply?.replace("┄┄┄\n", "") ?? changes.map((change) => change.receipt).join("\n");
  if (!text || (reply && document.getElementById("log"))) return;
  const undoable = changes.filter((change) => change.undoable).reverse();
  const asks = pending || reply?.includes("?");
  const actions = { ...(undoable.length && { Undo: () => undo(undoable) }), ...(asks && { "Open chat": openChat }) };
  toast(text, { actions, stays: asks || text.includes("\n") });
}

export const openChat = () => location.assign("/chat");

async function undo(changes) {
  try {
    const undone = [];
    for (const { id } of changes) undone.push(...(await call(`POST changes/${id}/undo`)).changes);
    showReceipt({ changes: undone });
  } catch (error) {
    toast(error.message, { stays: true });
  }
  await refresh();
}

// Kade's question, with a button for each answer.
function ask(source, { message, options }) {
  const pick = ({ actions }) => () => (actions.length ? attempt(source, () => (delete source.dataset.edited, call("POST do", { actions }))) : null);
  const label = ({ label }) => label[0].toUpperCase() + label.slice(1);
  const question = message.replace(/(\n\d+\. .*)+$/, "");
  toast(question, { actions: Object.fromEntries(options.map((one) => [label(one), pick(one)])), stays: true, focus: true });
}

function clearErrors(source) {
  for (const note of source.querySelectorAll(".error.beside")) note.remove();
  for (const place of source.querySelectorAll(".error")) place.textContent = "";
  for (const field of source.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
}

function showError(source, error) {
  let place = source.querySelector(".error");
  if (!place) return toast(error.message, { stays: true });
  const name = error.field?.split(".").findLast((part) => source.elements[part]);
  const field = name && source.querySelector(`[name="${name}"]:not(:disabled, [type=checkbox])`);
  const label = field?.closest(".field");
  if (label) {
    place = Object.assign(place.cloneNode(), { className: "error beside" });
    label.after(place);
    field.setAttribute("aria-invalid", "true");
  }
  const title = label?.firstElementChild.firstChild.textContent.trim();
  place.textContent = name === "weekdays_mask" ? "Pick at least one day." : error.message.replace(`${error.field}:`, title ? `${title}:` : "$&");
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
  place.scrollIntoView({ block: "nearest" });
}

async function refuseConflict(form, body) {
  const twin = form.id && (await fresh())?.querySelector(`#${form.id}`);
  const field = twin && conflictIn(form, twin, Object.keys(body));
  const message = "This was changed elsewhere after you opened it. Reload to see that, or save again to replace it.";
  if (field) throw Object.assign(new Error(message), { field });
}

async function afterSaving(source, result) {
  const { then, say } = source.dataset;
  if (then) {
    sessionStorage.receipt = JSON.stringify(result);
    return location.assign(then);
  }
  dismiss();
  if (say) toast(say);
  else showReceipt(result);
  const popup = source.closest("details.menu, details.editor");
  if (popup) (popup.open = false), popup.firstElementChild.focus();
  await refresh();
  // What was typed or picked while this was being saved stays.
  if (source instanceof HTMLFormElement && !source.matches("[data-edited], :has([data-clear])")) {
    source.reset();
    reveal(source);
    remember(source.parentElement ?? source);
  }
}

async function attempt(source, write) {
  const isForm = source instanceof HTMLFormElement;
  let result;
  try {
    result = await write();
  } catch (error) {
    if (isForm) source.dataset.edited = "";
    if (error.options) ask(source, error);
    else showError(source, error);
    refresh();
    return;
  } finally {
    busy.delete(source);
  }
  await afterSaving(source, result);
}

export async function perform(source) {
  if (busy.has(source)) return;
  const [route, body] = [source.dataset.call, bodyOf(source)];
  // A capture box empties at once, so that the next thought can be typed while this one is saved.
  const box = source.querySelector("[data-clear]");
  const typed = box?.value;
  if (box) box.value = "";
  else busy.add(source);
  clearErrors(source);
  await attempt(source, async () => {
    if (isEdit(source) && !Object.keys(body).length) return delete source.dataset.edited, {};
    if (isEdit(source)) await refuseConflict(source, body);
    delete source.dataset.edited;
    return send(route, body).catch((error) => {
      if (box && !error.options) box.value = `${typed} ${box.value}`.trim();
      throw error;
    });
  });
}
