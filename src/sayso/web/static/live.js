// Keeps the page up to date, sends its forms, and says when the server is gone.

import { discard, restoreDrafts } from "./drafts.js";
import { growLogs } from "./logs.js";
import { morph, steadily } from "./morph.js";

const main = document.querySelector("main");
const notice = document.getElementById("notice");
const STOPPED = "sayso ui has stopped, so this page is not live. What you typed is kept.";
const RESTARTED = "sayso ui was restarted. Open the address that it printed. What you typed is kept.";

function say(text) {
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = !text;
}

// The response, or null once the notice says why there is none.
async function request(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (!response) say(STOPPED);
  else if (response.status === 403) say(RESTARTED);
  else if (!response.ok) say(await response.text());
  return response?.ok ? response : null;
}

async function load() {
  const response = await request(location.href);
  if (!response) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  say("");
  document.title = page.title;
  steadily(() => {
    morph(main, page.querySelector("main"));
    restoreDrafts();
  });
  await growLogs();
}

// One load at a time, and at most one that waits.
let loading = Promise.resolve();
let waiting = null;
function update() {
  waiting ??= loading.then(() => {
    waiting = null;
    return (loading = load().catch(() => say(STOPPED)));
  });
  return waiting;
}

// By a double click's second half, another button may stand in the place of the first.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  const areas = [...form.elements].filter((element) => element.matches("textarea"));
  form.ariaBusy = "true";
  try {
    const response = await request(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, submitter)) });
    if (!response) return;
    const { done, run } = await response.json();
    if (done) areas.forEach(discard);
    if (main.dataset.run && run !== main.dataset.run) return location.assign(`/runs/${run}`);
    await update();
    if (!done && main.dataset.run) main.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  } finally {
    form.ariaBusy = null;
  }
});

// A browser allows few connections to one address, so a hidden tab gives its own up.
let events;
let retry;
function listen() {
  events?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  events = new EventSource(`/events?run=${main.dataset.run}`);
  events.onmessage = update;
  events.onerror = () => {
    events.close();
    retry = setTimeout(() => update().then(listen), 1000);
  };
}

const grow = () => growLogs().catch(() => {}); // a server that is gone shows in the events
document.addEventListener("visibilitychange", listen);
document.addEventListener("toggle", grow, true);
setInterval(() => "active" in main.dataset && !document.hidden && grow(), 700);
restoreDrafts();
listen();
