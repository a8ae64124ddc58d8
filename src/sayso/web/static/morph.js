// Turns the shown page into a fresh one by the smallest edits, so that typing, focus and scroll are left alone.

const READERS_OWN = ["open", "aria-busy", "style"]; // attributes that the server does not decide

export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (READERS_OWN.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (!old.matches("textarea, [data-log]")) arrange(old, paired(old, fresh));
}

// A form is known by its action too, so that a focused button never turns into another.
const key = (node) => node.id || node.nodeName + (node.getAttribute?.("action") ?? "");
const isLocal = (node) => node?.hasAttribute?.("data-local");

// The children that `old` should have: its own wherever one fits, each with the comment box that follows it.
function paired(old, fresh) {
  const unused = Map.groupBy([...old.childNodes].filter((node) => !isLocal(node)), key);
  const wanted = [];
  for (const next of [...fresh.childNodes]) {
    const own = unused.get(key(next))?.shift();
    if (own) morph(own, next);
    wanted.push(own ?? next);
    if (isLocal(own?.nextSibling)) wanted.push(own.nextSibling);
  }
  return wanted;
}

// A node that moves loses the focus, so the others move around the one that has it.
function arrange(parent, wanted) {
  const kept = new Set(wanted);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let cursor = parent.firstChild;
  for (const node of wanted) {
    while (node !== cursor && node.contains(document.activeElement)) {
      cursor = cursor.nextSibling;
      cursor.previousSibling.remove();
    }
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

// Makes a change, and scrolls so that what the reader is looking at stays where it is.
export function steadily(change) {
  const top = (element) => element.getBoundingClientRect().top;
  const isInView = (element) => element.checkVisibility() && top(element) >= 0 && top(element) < innerHeight;
  const anchors = [...document.querySelectorAll("main :focus"), ...(scrollY ? document.querySelectorAll("main [id]") : [])];
  const before = anchors.filter(isInView).map((element) => [element, top(element)]);
  change();
  const [anchor, was] = before.find(([element]) => element.isConnected) ?? [];
  if (anchor) scrollBy(0, top(anchor) - was);
}
