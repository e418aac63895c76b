// Keeps the reader's place in the tree.
const sidebar = document.getElementById("sidebar");
if (sidebar) {
  const current = sidebar.querySelector("[aria-current]");
  if (current) {
    const below = current.getBoundingClientRect().bottom - innerHeight;
    if (below > 0) sidebar.scrollTop = below + innerHeight / 2;
  }

  // A poll can replace the tree: folders stay as the reader left them, and so does the focus.
  const toggled = new Map();
  const folderOf = (details) => details.previousElementSibling?.dataset.node;
  let focused;
  sidebar.addEventListener("click", ({ target }) => {
    const details = target.matches(".tree summary") && target.parentElement;
    if (details) toggled.set(folderOf(details), !details.open);
  });
  document.addEventListener("htmx:beforeSwap", () => (focused = document.activeElement.dataset.node));
  document.addEventListener("htmx:afterSettle", () => {
    for (const details of sidebar.querySelectorAll(".tree details")) {
      details.open = toggled.get(folderOf(details)) ?? details.open;
    }
    if (focused && document.activeElement === document.body) {
      sidebar.querySelector(`[data-node="${CSS.escape(focused)}"]`)?.focus();
    }
  });

  // An unchanged answer means that whatever the last poll reported is over.
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (target.id === "poll" && detail.xhr.status === 204) document.getElementById("poll-problem").replaceChildren();
  });
}
