// Following Kade's news. One tab holds the request open and tells the others: a browser allows only six at a time.
import { call } from "./api.js";
import { openChat } from "./forms.js";
import { refresh } from "./page.js";
import { toast } from "./toast.js";
import { addUnread, clearUnread } from "./unread.js";

const name = `kade-${document.body.dataset.user}`;
const tabs = new BroadcastChannel(name);
const RETRY_SECONDS = 3;
let seen = document.body.dataset.stamp;

function hear(news) {
  document.getElementById("offline").hidden = Boolean(news);
  if (!news) return;
  seen = news.stamp;
  if (document.getElementById("log")) {
    document.dispatchEvent(new CustomEvent("news", { detail: news.messages.length }));
  } else {
    for (const { text } of news.messages) toast(text, { actions: { Answer: openChat }, stays: true, news: true });
    if (document.hidden && news.messages.length) addUnread(news.messages.length);
  }
  if (!document.hidden) refresh();
}

function notify({ id, text, kind }) {
  if (window.Notification?.permission !== "granted") return;
  const options = { body: text, tag: `${name}-${id}`, silent: kind === "missed", requireInteraction: kind !== "missed" };
  new Notification("Kade", options).addEventListener("click", () => (window.focus(), openChat()));
}

async function follow() {
  for (;;) {
    const news = await call(`GET /news?seen=${seen}`).catch((error) => (error.status === 401 && location.reload(), null));
    const quiet = !news || news.stamp === seen;
    tabs.postMessage(news);
    hear(news);
    // Each in a task of its own, because some phones throw rather than notify.
    for (const message of news?.messages ?? []) setTimeout(notify, 0, message);
    if (quiet) await new Promise((resume) => setTimeout(resume, news ? 200 : RETRY_SECONDS * 1000));
  }
}

tabs.addEventListener("message", (event) => hear(event.data));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (!document.getElementById("log")) clearUnread();
  refresh();
});
if (navigator.locks) navigator.locks.request(name, follow);
else follow();
