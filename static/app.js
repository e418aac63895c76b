// What every screen shares. Each screen also works without it.
const alerts = document.getElementById("alerts");
const on = (name, listener) => document.addEventListener(name, listener);

// A hidden tab asks for nothing, and catches up when it is shown.
on("htmx:confirm", (event) => {
  if (document.hidden && /\bevery /.test(event.target.getAttribute("hx-trigger"))) event.preventDefault();
});
on("visibilitychange", () => document.hidden || htmx.trigger(document.body, "wake"));

on("htmx:sendError", () => {
  alerts.innerHTML = '<div class="notice bad" id="offline">The dashboard does not answer. Is it still running?</div>';
});
on("htmx:afterOnLoad", () => document.getElementById("offline")?.remove());
on("htmx:afterSwap", ({ target }) => {
  if (target !== alerts) return;
  const button = '<button class="dismiss quiet small" aria-label="Dismiss">×</button>';
  alerts.firstElementChild?.insertAdjacentHTML("beforeend", button);
});

// A double click sends a form once. After a few seconds it may be sent again, since loading can be stopped.
let sentAt = new WeakMap();
addEventListener("pageshow", () => (sentAt = new WeakMap()));
const sendOnce = (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  const busy = form.matches("[hx-post]") ? form.matches(".htmx-request") : event.timeStamp - sentAt.get(form) < 3000;
  if (!busy) return sentAt.set(form, event.timeStamp);
  event.preventDefault();
  event.stopPropagation();
};
document.addEventListener("submit", sendOnce, true);

const closeMenus = (except) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
};
on("click", ({ target }) => {
  closeMenus(target);
  if (target.closest(".dismiss")) alerts.replaceChildren();
});
on("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest(".menu[open]")?.firstElementChild.focus();
  closeMenus(null);
  alerts.replaceChildren();
});
