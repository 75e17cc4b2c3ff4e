// An app that uses much of what is native, some of it in odd ways.
const electron = require("electron");
const { app, BrowserView, BrowserWindow, Menu, Notification, Tray, clipboard, dialog, globalShortcut, ipcMain, shell } = electron;
const { readdirSync } = require("fs");
const { basename, join } = require("path");

let main, tray;
const say = (words) => main.webContents.send("say", words);
const page = (title, body) => `data:text/html,${encodeURIComponent(`<title>${title}</title><body bgcolor=wheat>${body}`)}`;
const inDocuments = (name) => join(app.getPath("documents"), name);

function open(title, body, options = {}) {
  const window = new BrowserWindow({ width: 300, height: 200, ...options });
  window.loadURL(page(title, body));
  return window;
}

function addView(window, bounds, address) {
  const view = new BrowserView();
  window.addBrowserView(view);
  view.setBounds(bounds);
  view.webContents.loadURL(address);
  return view;
}

const PANE = { x: 450, y: 380, width: 400, height: 200 };
const GUEST = `file://${__dirname}/guest.html`;
const ACTIONS = {
  Retitle: () => main.setTitle("Native (edited)"),
  Hide: () => main.hide(),
  Minimise: () => main.minimize(),
  Maximise: () => main.once("maximize", () => say("Maximised")).maximize(),
  "Fix the size": () => (main.setResizable(false), say("Fixed")),
  "Open a draft"() {
    const draft = open("Draft", "Unsaved words");
    draft.on("close", (event) => {
      if (dialog.showMessageBoxSync(draft, { message: "Save changes?", buttons: ["Discard", "Cancel"] })) event.preventDefault();
    });
  },
  "Open a form": () => open("Form", "Half done<script>onbeforeunload = (event) => { event.returnValue = false }</script>"),
  "Open a form that lets go"() {
    ACTIONS["Open a form"]().webContents.on("will-prevent-unload", (event) => event.preventDefault());
  },
  "Open a sheet"() {
    const sheet = open("Sheet", "Answer me first", { parent: main, modal: true });
    sheet.webContents.on("before-input-event", (_, input) => input.key === "Escape" && sheet.close());
  },
  "Add a pane": () => addView(main, PANE, GUEST),
  "Remove the pane": () => main.setBrowserView(null),
  "Add tabs"() {
    const first = addView(main, PANE, page("One", "First tab"));
    addView(main, PANE, page("Two", "Second tab"));
    main.setTopBrowserView(first);
  },
  "Open only views": () => openOnlyViews("Views"),
  "Pick a folder": async () => say(`Folder ${basename((await dialog.showOpenDialog(main, { properties: ["openDirectory"] })).filePaths[0] ?? "none")}`),
  "Run an opener": () => require("child_process").execFile("xdg-open", ["http://127.0.0.1:9/docs"]),
  Reveal: () => shell.showItemInFolder(inDocuments("report.txt")),
  Trash: () => shell.trashItem(inDocuments("report.txt")).then(() => say(`${readdirSync(inDocuments("")).length} files`)),
  Notify: () => Notification.isSupported() && new Notification({ title: "Notes", body: "Saved" }).show(),
  "Open a page that notifies": () => new BrowserWindow({ webPreferences: { partition: "other" } }).loadFile("early.html"),
  Copy: () => clipboard.writeText("ABC-123"),
  "Copy a lot": () => clipboard.writeText(`Much${" ".repeat(3_000_000)}text`),
};
ipcMain.on("actions", (event) => (event.returnValue = Object.keys(ACTIONS)));
ipcMain.on("act", (_, name) => ACTIONS[name]());

// Its own page is never loaded.
function openOnlyViews(title) {
  const window = new BrowserWindow({ title, width: 600, height: 400 });
  for (const [x, width, address] of [[0, 200, page("Side", "Side words")], [200, 400, GUEST]]) {
    const view = addView(window, { x, y: 0, width: 100, height: 370 }, address);
    // Electron 25 may not draw a view of such a window until its size changes.
    view.webContents.once("dom-ready", () => view.setBounds({ x, y: 0, width, height: 370 }));
  }
}

app.whenReady().then(() => {
  if (process.env.ONLY_VIEWS) return openOnlyViews("Native");
  const fresh = { label: "New", accelerator: "CmdOrCtrl+N", click: () => say("A new one") };
  const signs = { label: "Keys", accelerator: "CmdOrCtrl+Shift+/", click: () => say("List of keys") };
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: "File", submenu: [fresh, signs, { role: "close" }] }, { role: "editMenu" }]));
  globalShortcut.register("CommandOrControl+Alt+K", () => (main.isVisible() && !main.isMinimized() ? say("Summoned") : main.show()));

  tray = new Tray(electron.nativeImage.createEmpty());
  tray.setContextMenu(Menu.buildFromTemplate([
    { label: "Pause", type: "checkbox", click: (item) => say(item.checked ? "Paused" : "Running") },
    { label: "Show", click: () => (main.isMinimized() ? main.restore() : main.show()) },
    { label: "Sign out", enabled: false },
  ]));

  const webPreferences = { preload: join(__dirname, "preload.js"), sandbox: false, webviewTag: true };
  main = new BrowserWindow({ width: 900, height: 700, minWidth: 300, minHeight: 300, webPreferences });
  main.webContents.setWindowOpenHandler(({ url }) => (shell.openExternal(url), { action: "deny" }));
  main.webContents.on("will-navigate", (event, url) => url.startsWith("http") && (event.preventDefault(), shell.openExternal(url)));
  main.webContents.session.on("will-download", (_, item) => item.getFilename() === "own.txt" && item.setSavePath(inDocuments("own.txt")));
  main.webContents.on("context-menu", () => {
    Menu.buildFromTemplate([{ label: "Rename", click: () => say("Renamed") }, { role: "selectAll" }, { role: "copy" }]).popup();
  });
  main.loadFile("index.html");
});
