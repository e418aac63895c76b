// Keeps what is typed in the editor until it is saved, with the revision that it began from.
const drafts = (method, key, value) => {
  try {
    return localStorage[method](`draft ${key}`, value) ?? (method === "setItem" || null);
  } catch {
    return null; // Storage is off or full.
  }
};

const link = document.querySelector("[data-draft]");
if (link && location.hash === "#saved") {
  drafts("removeItem", link.dataset.draft);
  history.replaceState(null, "", location.pathname);
} else if (link && drafts("getItem", link.dataset.draft)) {
  link.lastElementChild.textContent = "Continue draft";
}

const editor = document.getElementById("editor");
if (editor) {
  const { text, base } = editor.elements;
  const { key, posted } = editor.dataset;
  const notice = document.getElementById("draft-notice");
  const state = document.getElementById("editor-state");
  const keep = () => {
    if (posted === undefined && text.value === text.defaultValue) {
      drafts("removeItem", key);
      state.textContent = "";
      return;
    }
    const kept = drafts("setItem", key, JSON.stringify({ text: text.value, base: base.value }));
    state.textContent = kept ? "Draft kept in this browser" : "This browser cannot keep a draft";
  };
  const draft = JSON.parse(drafts("getItem", key));
  if (posted !== undefined) {
    keep();
    // A reload then opens the editor with the draft, instead of sending the form again.
    history.replaceState(null, "", location.href);
  } else if (draft && draft.text !== text.defaultValue) {
    [text.value, base.value] = [draft.text, draft.base];
    notice.hidden = false;
    addEventListener("load", () => htmx.trigger(text, "input"));
  } else keep();
  text.addEventListener("input", keep);
  notice.lastElementChild.addEventListener("click", () => {
    drafts("removeItem", key);
    location.replace(location.pathname);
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
