// The search box. Each keystroke gets our own hits; a pause gets Hindsight's too.
const input = document.getElementById("search");
if (!input) return;
const form = input.form;
const panel = form.nextElementSibling;
const set = (name, value) => input.setAttribute(name, value);
const rows = (within = panel) => [...within.querySelectorAll("[role=option]")];
let request, timer, current;

const show = (open) => {
  panel.hidden = !open;
  set("aria-expanded", open);
  if (!open) select();
};
const select = (row) => {
  current?.removeAttribute("aria-selected");
  current = row;
  row?.setAttribute("aria-selected", true);
  row?.scrollIntoView({ block: "nearest" });
  set("aria-activedescendant", row?.id ?? "");
};
const stop = () => {
  request?.abort();
  clearTimeout(timer);
};

const draw = (html, fused) => {
  const fresh = document.createElement("div");
  fresh.innerHTML = html;
  const old = rows();
  // The rows down to the one under the keyboard or the pointer stay where they are.
  const kept = fused ? old.findLastIndex((row) => row === current || row.matches(":hover")) + 1 : 0;
  const foot = fresh.querySelector(".search-foot");
  if (fused && !foot) panel.lastElementChild.replaceChildren(...fresh.childNodes);
  else if (kept) {
    const keys = old.slice(0, kept).map((row) => row.dataset.key);
    for (const row of old.slice(kept)) row.remove();
    old[0].parentNode.append(...rows(fresh).filter((row) => !keys.includes(row.dataset.key)));
    panel.lastElementChild.replaceWith(foot);
  } else {
    select();
    panel.replaceChildren(...fresh.childNodes);
  }
  rows().forEach((row, at) => Object.assign(row, { id: `search-row-${at}`, tabIndex: -1 }));
  show(true);
};

const ask = async (fused) => {
  stop();
  if (!input.value.trim()) return show(false);
  const { signal } = (request = new AbortController());
  const url = `${form.dataset.suggestions}?${new URLSearchParams(new FormData(form))}${fused ? "&full" : ""}`;
  try {
    const reply = await fetch(url, { signal, headers: { "HX-Request": "true" } });
    draw((await reply.text()) || '<p class="notice warn">Reload the page to sign in again.</p>', fused);
    if (!fused && panel.querySelector("[data-pending]")) timer = setTimeout(ask, 300, true);
  } catch {
    if (!signal.aborted) draw('<p class="notice bad">The dashboard does not answer. Is it still running?</p>', fused);
  }
};

set("role", "combobox");
set("aria-autocomplete", "list");
set("aria-controls", "search-rows");
show(false);
input.oninput = () => {
  select();
  ask();
};
input.onfocus = () => ask();
const close = () => {
  stop();
  show(false);
};
input.onblur = panel.onclick = close;
// A click in the panel must not take the focus, which would close it first.
panel.onmousedown = (event) => event.preventDefault();

input.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step && panel.hidden) ask();
  else if (step) select([undefined, ...rows()].at((rows().indexOf(current) + 1 + step) % (rows().length + 1)));
  else if (event.key === "Enter" && current) current.click();
  else if (event.key === "Escape") panel.hidden ? input.blur() : close();
  else return;
  event.preventDefault();
};
document.addEventListener("keydown", (event) => {
  const chord = event.ctrlKey || event.metaKey;
  if (chord ? event.key !== "k" : event.key !== "/" || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  input.focus();
  input.select();
});
