// Goes from page to page without loading the whole screen, and keeps the reader's place in the tree.
const sidebar = document.getElementById("sidebar");
if (!sidebar) return;
const main = sidebar.parentElement;
const byId = (id) => document.getElementById(id);
const on = (name, listener) => document.addEventListener(name, listener);
const rows = () => [...sidebar.querySelectorAll("[data-node]")];
const folderOf = (details) => details.previousElementSibling.dataset.node;

// A redrawn tree has its folders as the reader left them, and the focus where it was.
const closed = new Set();
let focused;
const openFolders = () => ({
  "Open-Folders": [...sidebar.querySelectorAll(".tree [open]")].slice(0, 100).map(folderOf).map(encodeURIComponent).join(" "),
});
const markTree = () => {
  for (const details of sidebar.querySelectorAll(".tree [open]")) details.open = !closed.has(folderOf(details));
  const { current } = byId("reader-body").dataset;
  for (const row of rows()) {
    if (row.dataset.node === current) row.setAttribute("aria-current", "page");
    else row.removeAttribute("aria-current");
  }
};
const setTitle = () => {
  const { title } = byId("content").dataset;
  document.title = title + document.title.slice(document.title.lastIndexOf(" · "));
};
const revealCurrent = () => {
  const row = sidebar.querySelector(".tree [aria-current]");
  if (!row) return;
  for (let details = row; (details = details.parentElement.closest("details")); details.open = true) {
    closed.delete(folderOf(details));
  }
  const { top, bottom } = row.getBoundingClientRect();
  if (bottom > innerHeight || top < sidebar.getBoundingClientRect().top) sidebar.scrollTop += top - innerHeight / 2;
};
revealCurrent();
sidebar.addEventListener("click", ({ target }) => {
  if (target.matches(".tree summary")) closed[target.parentElement.open ? "add" : "delete"](folderOf(target.parentElement));
});
on("htmx:configRequest", ({ target, detail }) => target.id === "poll" && Object.assign(detail.headers, openFolders()));
on("htmx:beforeSwap", () => (focused = document.activeElement.dataset.node));
on("htmx:afterSettle", () => {
  markTree();
  setTitle();
  if (focused && document.activeElement === document.body) rows().find((row) => row.dataset.node === focused)?.focus();
});
// An unchanged answer means that whatever the last poll reported is over.
on("htmx:afterRequest", ({ target, detail }) => {
  if (target.id === "poll" && detail.xhr.status === 204) byId("poll-problem").replaceChildren();
});

const address = ({ pathname, search }) => pathname + search;
const root = location.origin + sidebar.dataset.root;
const isOurs = (link) =>
  link?.href.startsWith(root) && /^(pages\/|(pages|folders)\/[^/?]+\/)?(#.*)?$/.test(link.href.slice(root.length));
let shown = address(location);
let wanted;
// The table's filter rewrites the address.
on("htmx:replacedInHistory", () => (shown = address(location)));
const keepPlace = () => {
  if (shown === address(location)) history.replaceState({ page: scrollY, tree: sidebar.scrollTop }, "");
};
on("scrollend", keepPlace);

// Nothing if it fails. A full load then shows why, or asks to sign in.
const request = async (url) => {
  const asked = new URL(url);
  const hasRow = !/\/(pages|folders)\/./.test(url.pathname) || rows().some((row) => row.pathname === url.pathname);
  asked.searchParams.set("shown", hasRow ? byId("tree").dataset.state : "");
  try {
    const reply = await fetch(asked, { cache: "no-store", headers: { "HX-Request": "true", ...openFolders() } });
    if (reply.ok && !reply.redirected) return await reply.text();
  } catch {}
};

// A page that is likely to be next is asked for early. Each answer is used once.
const early = new Map();
let resting;
const ask = (url) => {
  for (const [key, { at }] of early) if (Date.now() - at > 60000) early.delete(key);
  if (!early.has(address(url))) early.set(address(url), { at: Date.now(), answer: request(url) });
  return early.get(address(url));
};
const askEarly = (link) => isOurs(link) && address(link) !== shown && ask(new URL(link.href));
for (const [name, wait] of Object.entries({ pointerover: 50, focusin: 150, pointerdown: 0 })) {
  main.addEventListener(name, ({ target }) => {
    clearTimeout(resting);
    const link = target.closest("a[href]");
    if (wait) resting = setTimeout(askEarly, wait, link);
    else askEarly(link);
  });
}

// htmx's own swap would send an event to each element of the old text.
const draw = (html) => {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  const parts = [...holder.content.children];
  // A late answer about the old page must not land on the new one.
  for (const asking of byId("reader-body").querySelectorAll(".htmx-request")) {
    asking.addEventListener("htmx:beforeOnLoad", (event) => event.preventDefault());
  }
  htmx.swap("#poll", "", { swapStyle: "delete" });
  main.querySelector(".messages")?.remove();
  for (const part of parts) byId(part.id).replaceWith(part);
  setTitle();
  markTree();
  for (const part of parts) {
    htmx.process(part);
    htmx.trigger(part, "htmx:load");
  }
  parts[0].querySelector("h1").focus({ preventScroll: true });
};

// `link` is the one that was clicked. Back and Forward have none.
const go = async (url, link) => {
  clearTimeout(resting);
  const place = link ? null : history.state;
  const inTree = sidebar.contains(link);
  if (link) keepPlace();
  const ours = (wanted = ask(url));
  const isOld = Date.now() - ours.at > 2000;
  const slow = setTimeout(() => main.classList.add("loading"), 250);
  const html = await ours.answer;
  clearTimeout(slow);
  main.classList.remove("loading");
  early.delete(address(url));
  if (wanted !== ours) return;
  wanted = null;
  if (!html) return link ? location.assign(url) : location.reload();
  if (link && url.href !== location.href) history.pushState(null, "", url);
  shown = address(url);
  if (scrollY) scrollTo(0, 0);
  draw(html);
  if (place?.page !== undefined) {
    scrollTo(0, place.page);
    sidebar.scrollTop = place.tree;
  } else {
    if (url.hash) byId(decodeURIComponent(url.hash.slice(1)))?.scrollIntoView();
    if (!inTree) revealCurrent();
  }
  if (isOld) htmx.trigger(document.body, "wake");
  setTimeout(() => shown === address(url) && askEarly(main.querySelector(".neighbours [rel=next]")), 100);
};

main.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!isOurs(link) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.hash && address(link) === shown) return;
  event.preventDefault();
  go(new URL(link.href), link);
});
addEventListener("popstate", () => {
  wanted = null;
  if (address(location) !== shown) go(new URL(location));
});
