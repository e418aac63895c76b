// A run's screen is drawn anew at each step, and its sections stay as the reader left them.
if (document.getElementById("run")) {
  let sections = [];
  document.addEventListener("htmx:beforeSwap", () => (sections = [...document.querySelectorAll("#run details[id]")]));
  document.addEventListener("htmx:afterSwap", () => {
    for (const { id, open } of sections) document.getElementById(id)?.toggleAttribute("open", open);
  });
}

// The picker on the form that adds a repo. Using it loses nothing that was ticked or typed.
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

// These belong to the repo as it was a moment ago, and are drawn anew only after a pause.
const forgetDrops = () => {
  for (const box of document.querySelectorAll("[name=drop_exclude]")) box.checked = false;
};
repo.addEventListener("input", forgetDrops);
picker.parentNode.addEventListener("change", ({ target }) => target.name === "repo" && forgetDrops());

// A section opens once the chosen repo turns out to remember something in it.
const hint = document.getElementById("bank-hint");
hint.addEventListener("htmx:afterSwap", () => {
  for (const { dataset } of hint.querySelectorAll("[data-opens]")) document.getElementById(dataset.opens).open = true;
});
