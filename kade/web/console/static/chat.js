// The Chat page: staying at the newest message, voice memos, and leave to notify.
import { call } from "./api.js";
import { refresh } from "./page.js";
import { toast } from "./toast.js";
import { addUnread, clearUnread } from "./unread.js";

const byId = (id) => document.getElementById(id);
const [log, marker, composer, record, discard, notify] = ["log", "unread", "composer", "record", "discard", "notify"].map(byId);
const box = composer.context;

let following = true;
const markSeen = () => (clearUnread(), (marker.hidden = true));

function scrollDown() {
  if (!following || document.hidden) return;
  if (log.querySelector("article")) log.scrollTo(0, log.scrollHeight);
  markSeen();
}

log.addEventListener("scroll", () => {
  following = log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  if (following && !document.hidden) markSeen();
});
document.addEventListener("news", ({ detail: count }) => {
  if (!count || (following && !document.hidden)) return;
  const waiting = addUnread(count);
  marker.textContent = `${waiting} new ${waiting === 1 ? "message" : "messages"} ↓`;
  marker.hidden = following;
});
marker.addEventListener("click", () => ((following = true), scrollDown(), log.focus()));
composer.addEventListener("submit", () => ((following = true), history.replaceState(null, "", "/chat")));
document.addEventListener("refreshed", scrollDown);
addEventListener("resize", scrollDown);
scrollDown();

if (box.value) history.replaceState(null, "", "/chat");
if (box.value || matchMedia("(hover: hover)").matches) box.focus();
box.setSelectionRange(box.value.length, box.value.length);

notify.hidden = window.Notification?.permission !== "default";
notify.addEventListener("click", async () => {
  const granted = (await Notification.requestPermission()) === "granted";
  notify.hidden = true;
  toast(granted ? "You'll be notified while any Kade tab is open." : "No notifications, then. Reminders still show here.");
});

async function upload(audio) {
  try {
    await call("POST voice?wait=0", audio);
    following = true;
    await refresh();
  } catch (error) {
    toast(error.message, { actions: error.status < 500 ? {} : { "Try again": () => upload(audio) }, stays: true });
  }
}

byId("upload").addEventListener("change", async ({ target }) => {
  if (target.files.length) await upload(target.files[0]);
  target.value = "";
});

let recorder = null;

function showRecording(on) {
  record.setAttribute("aria-pressed", on);
  [discard.hidden, byId("upload").hidden] = [!on, on];
  box.placeholder = on ? "Listening… Press the microphone again to send." : "Message Kade…";
}

async function startRecording() {
  const stream = await navigator.mediaDevices?.getUserMedia({ audio: true }).catch(() => null);
  if (!stream) {
    const cause = isSecureContext ? "Allow the microphone for this page" : "The microphone needs https or localhost";
    return toast(`${cause}, or upload a recording.`, { stays: true });
  }
  recorder = new MediaRecorder(stream);
  recorder.ondataavailable = (event) => upload(event.data);
  recorder.onstop = () => {
    for (const track of stream.getTracks()) track.stop();
    recorder = null;
    showRecording(false);
  };
  recorder.start();
  showRecording(true);
}

record.addEventListener("click", async () => {
  if (recorder) return recorder.stop();
  record.disabled = true;
  await startRecording().finally(() => (record.disabled = false));
  record.focus();
});

discard.addEventListener("click", () => {
  recorder.ondataavailable = null;
  recorder.stop();
});

addEventListener("beforeunload", (event) => recorder && event.preventDefault());
