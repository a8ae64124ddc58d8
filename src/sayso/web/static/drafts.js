// What the reader has written and not sent, comments on lines included. The browser keeps it over a reload.

const run = document.querySelector("main").dataset.run;
const commentId = (row) => `comment-${run}-${row.id}`;

document.addEventListener("input", ({ target }) => {
  if (!target.matches("textarea")) return;
  if (target.value) localStorage.setItem(target.id, target.value);
  else localStorage.removeItem(target.id);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches(".diff th button")) commentBox(target.closest("tr")).focus();
  if (target.matches("[data-local] [type=button]")) discard(target.closest("tr").querySelector("textarea"));
});

function commentBox(row) {
  if (!document.getElementById(commentId(row))) {
    row.insertAdjacentHTML(
      "afterend",
      `<tr class="remark" data-local><td colspan="3"><div class="reply">
        <textarea form="comments" rows="1" placeholder="A comment on this line" aria-label="Your comment on this line"></textarea>
        <div class="actions"><button type="button">Discard</button></div>
      </div></td></tr>`,
    );
    Object.assign(row.nextSibling.querySelector("textarea"), { id: commentId(row), name: row.id });
  }
  return document.getElementById(commentId(row));
}

export function discard(area) {
  localStorage.removeItem(area.id);
  area.value = "";
  area.closest("[data-local]")?.remove();
}

export function restoreDrafts() {
  const saved = new Set(Object.keys(localStorage));
  for (const row of document.querySelectorAll(".diff tr[id]")) if (saved.has(commentId(row))) commentBox(row);
  for (const area of document.querySelectorAll("textarea")) area.value ||= localStorage.getItem(area.id) ?? "";
}
