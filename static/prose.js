// Rendered text: citations open in place, tables sort, and code is copied.
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const button = (properties) => make("button", { type: "button", ...properties });
const on = (name, listener) => document.addEventListener(name, listener);
const status = document.body.appendChild(make("div", { className: "sr-only", ariaLive: "polite" }));

on("htmx:load", () => {
  for (const pre of document.querySelectorAll(".prose pre.code:not(.copyable > *, .numbered)")) {
    const frame = make("div", { className: "copyable" });
    pre.replaceWith(frame);
    frame.append(pre, button({ className: "small", textContent: "Copy" }));
  }
  for (const head of document.querySelectorAll(".prose table:has(tr + tr) th:not(:empty, :has(a, button))")) {
    const sorter = button();
    sorter.append(...head.childNodes);
    head.append(sorter);
  }
});

const opened = new Map();
const close = (link) => {
  opened.get(link).remove();
  opened.delete(link);
  link.ariaExpanded = false;
};
const closeWithin = (part) => opened.forEach((_, link) => (part.contains(link) || !link.isConnected) && close(link));
const leave = (target) => {
  const links = [...opened.keys()].filter((link) => link.isConnected);
  const link = links.find((each) => each === target || opened.get(each).contains(target)) ?? links.pop();
  if (!link) return;
  if (opened.get(link).contains(target)) link.focus();
  close(link);
};
const open = async (link) => {
  const block = link.closest("tr") ?? link.closest("p, li, h2, h3, h4, h5, h6");
  const excerpt = make("div", { className: "excerpt", role: "group", ariaLabel: link.textContent });
  excerpt.innerHTML = "<p>Loading…</p>";
  closeWithin(block);
  const frame = block.cells ? make("tr") : excerpt;
  if (block.cells) frame.appendChild(make("td", { colSpan: block.cells.length })).append(excerpt);
  if (block.matches("li")) block.insertBefore(frame, block.querySelector(":scope > :is(ul, ol)"));
  else block.after(frame);
  opened.set(link, frame);
  link.ariaExpanded = true;
  try {
    const url = `${link.dataset.excerpts}?at=${encodeURIComponent(link.textContent)}`;
    const answer = await fetch(url, { headers: { "HX-Request": true } });
    excerpt.innerHTML = await answer.text();
    excerpt.scrollIntoView({ block: "nearest" });
  } catch {
    excerpt.firstChild.textContent = "The dashboard does not answer.";
  }
};

// Up, down, then as written. Empty cells come last.
const written = new WeakMap();
const words = new Intl.Collator("en", { numeric: true });
const number = (text) => +text.replace(/^[$€£]|,(?=\d{3})|%$/g, "");
const sort = (head) => {
  const body = head.closest("table").tBodies[0];
  closeWithin(body);
  if (!written.has(body)) written.set(body, [...body.rows]);
  const sign = { ascending: -1, descending: 0 }[head.ariaSort] ?? 1;
  for (const each of head.parentNode.cells) each.ariaSort = null;
  const rows = written.get(body).map((row) => [row.cells[head.cellIndex].textContent, row]);
  if (sign) {
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    const rank = (text) => (text ? +isNaN(number(text)) : 2);
    rows.sort(([a], [b]) => rank(a) - rank(b) || sign * (number(a) - number(b) || words.compare(a, b)));
  }
  body.append(...rows.map(([, row]) => row));
};

const copy = async (copier) => {
  const { copy: id, copyUrl } = copier.dataset;
  const source = id ? document.getElementById(id) : copier.previousSibling;
  let problem = "The clipboard is not available here.";
  try {
    if (copyUrl) {
      // Safari lets only the click itself write, so it gets a promise.
      const blob = fetch(copyUrl, { mode: "same-origin", redirect: "error" })
        .then(async (answer) => (answer.ok ? new Blob([await answer.text()], { type: "text/plain" }) : Promise.reject()));
      blob.catch(() => (problem = "The text could not be loaded."));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    } else await navigator.clipboard.writeText(source.textContent.replace(/\n$/, ""));
  } catch {
    if (!copyUrl) getSelection().selectAllChildren(source);
    const textContent = `${problem} ${copyUrl ? "Nothing was copied." : "The text is selected for you to copy."}`;
    const alerts = document.getElementById("alerts");
    alerts.replaceChildren(make("div", { className: "notice warn", textContent }));
    return htmx.trigger(alerts, "htmx:afterSwap");
  }
  if (copier.textContent === "Copied") return;
  const label = [...copier.childNodes];
  copier.textContent = status.textContent = "Copied";
  setTimeout(() => (copier.replaceChildren(...label), status.replaceChildren()), 2000);
};

on("click", (event) => {
  const near = (selector) => event.target.closest(selector);
  const link = near("[data-excerpts]");
  const copier = near("[data-copy], [data-copy-url], .copyable > button");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    opened.has(link) ? close(link) : open(link);
  } else if (copier) copy(copier);
  else if (near(".excerpt button")) leave(event.target);
  else if (near(".prose th button")) sort(near("th"));
});
on("focusin", () => document.querySelector(".diagram :popover-open:not(:focus-within)")?.hidePopover());
on("keydown", ({ key, target }) => key === "Escape" && !target.closest("[popover]") && leave(target));
