// A form or button with data-call makes that call, shows its receipt, and refreshes the page or goes to data-then.
import { call } from "./api.js";
import { bodyOf } from "./fields.js";
import { refresh } from "./page.js";
import { toast } from "./toast.js";

const busy = new WeakSet();
let lastMessage = Promise.resolve();

// Messages reach Kade in the order they were typed: "undo" must not overtake what it undoes.
function send(route, body) {
  if (!route.endsWith("wait=0")) return call(route, body);
  return (lastMessage = lastMessage.catch(() => {}).then(() => call(route, body)));
}

export function showReceipt({ changes = [], reply, pending }) {
  const text = reply ?? changes.map((change) => change.receipt).join("\n");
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

function showError(source, error) {
  const place = source.querySelector(".error");
  if (!place) return toast(error.message, { stays: true });
  const name = error.field?.split(".").findLast((part) => source.elements[part]);
  const field = name && source.querySelector(`[name="${name}"]:not(:disabled, [type=checkbox])`);
  const label = field?.closest(".field")?.firstElementChild.firstChild.textContent.trim();
  place.textContent = label ? error.message.replace(`${error.field}:`, `${label}:`) : error.message;
  if (name === "weekdays_mask") place.textContent = "Pick at least one day.";
  source.dataset.edited = "";
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
  place.scrollIntoView({ block: "nearest" });
}

export async function perform(source) {
  const { call: route, body: fixed = "{}", then, confirm: question, say } = source.dataset;
  if (busy.has(source) || (question && !confirm(question))) return;
  const isForm = source instanceof HTMLFormElement;
  const body = { ...JSON.parse(fixed), ...(isForm && bodyOf(source)) };
  // A capture box empties at once, so that the next thought can be typed while this one is saved.
  const box = source.querySelector("[data-clear]");
  const typed = box?.value;
  if (box) box.value = "";
  else busy.add(source);
  try {
    const result = await send(route, body);
    if (then) {
      sessionStorage.receipt = JSON.stringify(result);
      return location.assign(then);
    }
    if (say) toast(say);
    else showReceipt(result);
    const popup = source.closest("details.menu, details.editor");
    if (popup) (popup.open = false), popup.firstElementChild.focus();
    if (isForm) delete source.dataset.edited;
    await refresh();
    if (isForm && !box) source.reset();
  } catch (error) {
    if (box) box.value = `${typed} ${box.value}`.trim();
    showError(source, error);
    refresh();
  }
  busy.delete(source);
}
