// Keeps what is typed in the editor until it is saved, with the revision that it began from.
// A tab holds its own draft of a page. The browser lists those of all tabs, so that they outlive them.
const drafts = {
  read(storage, key) {
    try {
      return [JSON.parse(window[storage].getItem(`draft ${key}`)) ?? []].flat();
    } catch {
      return []; // Storage is off.
    }
  },
  write(storage, key, list) {
    if (list.length) window[storage].setItem(`draft ${key}`, JSON.stringify(list));
    else window[storage].removeItem(`draft ${key}`);
  },
  find: (key, except) =>
    drafts.read("sessionStorage", key)[0] ?? drafts.read("localStorage", key).findLast((each) => each.text !== except),
  // Replaces this tab's draft, or without one drops it. False if storage is off or full.
  set(key, ...draft) {
    const replaced = [...drafts.read("sessionStorage", key), ...draft].map((each) => each.text);
    const others = drafts.read("localStorage", key).filter((each) => !replaced.includes(each.text));
    try {
      drafts.write("localStorage", key, [...others, ...draft]);
      drafts.write("sessionStorage", key, draft);
      return true;
    } catch {
      return false;
    }
  },
  // Another tab that was offered one of this tab's drafts may have taken it off the list.
  relist() {
    try {
      for (const name of Object.keys(sessionStorage).filter((each) => each.startsWith("draft "))) {
        const key = name.slice("draft ".length);
        const [own] = drafts.read("sessionStorage", key);
        const listed = drafts.read("localStorage", key);
        if (own && !listed.some((each) => each.text === own.text)) drafts.write("localStorage", key, [own, ...listed]);
      }
    } catch {
      // Storage is off or full.
    }
  },
};
// A tab that is frozen or between two screens misses the first of these.
for (const name of ["storage", "pageshow", "pagehide"]) addEventListener(name, drafts.relist);

const editLink = () => document.querySelector("[data-draft]");
if (editLink() && ["#saved", "#created"].includes(location.hash)) {
  const key = editLink().dataset.draft;
  drafts.set(location.hash === "#saved" ? key : key.replace(/[^/]*$/, "new"));
  history.replaceState(null, "", location.pathname);
}
const offerDraft = () => {
  const link = editLink();
  if (link && drafts.find(link.dataset.draft)) link.lastElementChild.textContent = "Continue draft";
};
offerDraft();
document.addEventListener("htmx:load", offerDraft);

const editor = document.getElementById("editor");
if (editor) {
  const { text, base } = editor.elements;
  // Only a new page has these.
  const { name, parent } = editor.elements;
  const { key, posted } = editor.dataset;
  const notice = document.getElementById("draft-notice");
  const state = document.getElementById("editor-state");
  const keep = () => {
    if (posted === undefined && text.value === text.defaultValue) {
      drafts.set(key);
      state.textContent = "";
      return;
    }
    const kept = drafts.set(key, { text: text.value, base: base.value, name: name?.value, parent: parent?.value });
    state.textContent = kept ? "Draft kept in this browser" : "This browser cannot keep a draft";
  };
  // A draft that was just discarded is still listed if another open tab holds it.
  const draft = drafts.find(key, history.state?.discarded);
  if (posted !== undefined) {
    keep();
    // A reload then opens the editor with the draft, instead of sending the form again.
    history.replaceState(null, "", location.href);
  } else if (draft) {
    drafts.set(key, draft);
    if (draft.text !== text.defaultValue) {
      [text.value, base.value] = [draft.text, draft.base];
      if (name) name.value ||= draft.name ?? "";
      if (parent?.querySelector(`[value="${CSS.escape(draft.parent)}"]`)) parent.value ||= draft.parent;
      notice.hidden = false;
      addEventListener("load", () => htmx.trigger(text, "input"));
    } else keep();
  }
  for (const field of [text, name, parent]) field?.addEventListener("input", keep);
  notice.lastElementChild.addEventListener("click", () => {
    history.replaceState({ discarded: drafts.find(key)?.text }, "", location.pathname + location.search);
    drafts.set(key);
    location.reload();
  });

  document.getElementById("link-insert")?.addEventListener("click", () => {
    const target = document.getElementById("link-target").value;
    text.setRangeText(`[[page:${target}]]`, text.selectionStart, text.selectionEnd, "end");
    text.focus();
    htmx.trigger(text, "input");
  });

  editor.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    editor.querySelector(".primary").click();
  });
  editor.addEventListener("submit", () => (state.textContent = "Saving…"));

  const preview = document.getElementById("rendered");
  const room = (element) => element.scrollHeight - element.clientHeight;
  text.addEventListener("scroll", () => (preview.scrollTop = (text.scrollTop / room(text)) * room(preview)));
}
