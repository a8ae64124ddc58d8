// Fills each open log, and adds what it has gained since.

import { steadily } from "./morph.js";

const run = document.querySelector("main").dataset.run;
const ends = new WeakMap(); // how far each log has been read

export async function growLogs() {
  for (const log of document.querySelectorAll("details[open] > [data-log]")) {
    const from = ends.get(log);
    const response = await fetch(`/runs/${run}/log?${new URLSearchParams({ name: log.dataset.log, from: from ?? 0 })}`);
    if (!response.ok) continue;
    const { text, end } = await response.json();
    if (ends.get(log) !== from) continue; // another call was quicker
    ends.set(log, end);
    if (text) steadily(() => append(log, text));
  }
}

function append(log, text) {
  const follows = log.scrollTop + log.clientHeight >= log.scrollHeight - 4;
  for (const [index, part] of text.split(/(^\$ .*)/m).entries()) {
    log.append(index % 2 ? Object.assign(document.createElement("b"), { textContent: part }) : part);
  }
  if (follows) log.scrollTop = log.scrollHeight;
}
