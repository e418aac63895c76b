// The picker on the Explore form. Using it loses nothing that was ticked or typed.
const picker = document.getElementById("picker");
if (!picker) return;
const repo = document.getElementById("id_repo");
const elsewhere = document.getElementById("picked");
const boxes = (within) => [...within.querySelectorAll("[name=repo]")];

// A ticked row waits below the list for as long as the list does not hold it.
const keepTicks = (ticked) => {
  const listed = new Map(boxes(picker).map((box) => [box.value, box]));
  for (const { value } of ticked) if (listed.has(value)) listed.get(value).checked = true;
  elsewhere.replaceChildren(...ticked.filter((box) => !listed.has(box.value)).map((box) => box.closest("li")));
};
let ticked = [];
picker.addEventListener("htmx:beforeSwap", () => (ticked = boxes(picker.parentNode).filter((box) => box.checked)));
picker.addEventListener("htmx:afterSwap", () => keepTicks(ticked));

picker.parentNode.addEventListener("click", (event) => {
  const link = event.target.closest("[data-repo]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  repo.value = link.dataset.repo;
  repo.focus();
  htmx.trigger(repo, "input");
});

// These belong to the repo as it was a keystroke ago, and are drawn anew only after a pause.
repo.addEventListener("input", () => {
  for (const box of document.querySelectorAll("[name=drop_exclude]")) box.checked = false;
});
