const byId = (id) => document.getElementById(id);
let state = { notes: [], theme: "Light", sorted: false };

function show(changes) {
  state = { ...state, ...changes };
  const { notes, theme, sorted } = state;
  const rows = notes.map((title, index) => {
    const row = byId("note").content.firstElementChild.cloneNode(true);
    row.querySelector("span").textContent = title;
    row.querySelector("button").onclick = () => change({ notes: notes.toSpliced(index, 1) });
    return row;
  });
  if (sorted) rows.sort((a, b) => a.textContent.localeCompare(b.textContent));
  byId("notes").replaceChildren(...rows);
  byId("count").textContent = ["No notes yet", "1 note"][notes.length] ?? `${notes.length} notes`;
  byId("theme").value = document.documentElement.dataset.theme = theme;
  byId("sorted").checked = sorted;
  document.body.hidden = false;
}

function change(changes) {
  show(changes);
  store.save(state);
}

byId("title").oninput = () => (byId("add").disabled = !byId("title").value.trim());
byId("new-note").onsubmit = (event) => {
  event.preventDefault();
  change({ notes: [...state.notes, byId("title").value.trim()] });
  byId("title").value = "";
  byId("add").disabled = true;
};
byId("theme").onchange = () => change({ theme: byId("theme").value });
byId("sorted").onchange = () => change({ sorted: byId("sorted").checked });
byId("open-settings").onclick = () => byId("settings").showModal();
byId("open-about").onclick = () => window.open("about.html", "about", "width=320,height=200");

store.onChange(show);
store.load().then(show);
