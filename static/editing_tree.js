// The reader's dialog, and moving pages and folders by dragging them in the sidebar.
const dialog = document.getElementById("editing-dialog");
if (dialog) {
  // The menu whose link opened the dialog closes, and gets the focus back afterwards.
  let menu;
  dialog.addEventListener("htmx:afterSwap", () => {
    if (menu) menu.open = false;
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("[aria-invalid], [autofocus], [data-close]")?.focus();
  });
  dialog.addEventListener("click", ({ target }) => target.matches("[data-close]") && dialog.close());
  document.addEventListener("htmx:beforeRequest", ({ target, detail }) => {
    if (detail.target === dialog && !dialog.open) menu = target.closest(".menu");
  });
  dialog.addEventListener("close", () => menu?.firstElementChild.focus());

  const sidebar = dialog.parentElement;
  const folderAround = (element) => element.closest(".tree details")?.previousElementSibling ?? sidebar;
  let dragged, marked;
  const mark = (element) => {
    marked?.classList.remove("editing-target");
    (marked = element)?.classList.add("editing-target");
  };
  sidebar.addEventListener("dragstart", ({ target }) => (dragged = target.closest?.("[data-node]")));
  sidebar.addEventListener("dragend", () => mark((dragged = null)));
  sidebar.addEventListener("dragleave", () => mark(null));
  const over = (event) => {
    if (!dragged) return;
    const folder = event.target.closest("[data-kind=folder]") ?? folderAround(event.target);
    const allowed = folder !== folderAround(dragged) && !dragged.parentElement.contains(folder);
    mark(allowed ? folder : null);
    if (allowed) event.preventDefault();
  };
  sidebar.addEventListener("dragenter", over);
  sidebar.addEventListener("dragover", over);
  sidebar.addEventListener("drop", (event) => {
    over(event);
    if (!marked) return;
    const values = { node: dragged.dataset.node, parent: marked.dataset.node ?? "" };
    htmx.ajax("POST", dialog.dataset.drop, { source: sidebar, target: "#alerts", values });
  });
}
