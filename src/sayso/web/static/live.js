// Reloads the page's content when its runs change, keeping what the reader has typed, opened or focused.
const run = document.querySelector("main").dataset.run;

async function refresh() {
  const response = await fetch(run ? `/runs/${run}` : location.href);
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const shown = document.querySelector("main");
  const fresh = page.querySelector("main");
  const alert = shown.querySelector("[role=alert]");
  if (alert && !fresh.querySelector("[role=alert]")) fresh.prepend(alert.cloneNode(true));
  for (const old of shown.querySelectorAll("details[id]")) page.getElementById(old.id)?.toggleAttribute("open", old.open);
  document.title = page.title;
  patch(shown, fresh);
}

// Only the parts that differ are replaced, so focus, selection and a half-written answer stay.
function patch(old, fresh) {
  const next = [...fresh.children];
  const text = (node) => [...node.childNodes].filter((child) => !child.tagName).map((child) => child.data.trim()).join("");
  if (!old.cloneNode().isEqualNode(fresh.cloneNode()) || text(old) !== text(fresh) || (text(old) && !old.isEqualNode(fresh))) {
    old.replaceWith(fresh);
  } else if (old.children.length === next.length) {
    [...old.children].forEach((child, index) => child.isEqualNode(next[index]) || patch(child, next[index]));
  } else {
    old.replaceChildren(...fresh.childNodes);
  }
}

async function update() {
  const typed = [...document.querySelectorAll("textarea")].map((area) => [area.id, area.value]);
  const focused = document.activeElement.id;
  await refresh();
  for (const [id, value] of typed) {
    const area = document.getElementById(id);
    if (area && !area.value) area.value = value;
  }
  if (document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
}

// A browser allows few connections to one address, so a hidden tab gives its own up.
let events;
function listen() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`/events?run=${run}`);
  events.onmessage = update;
}
document.addEventListener("visibilitychange", listen);
listen();
