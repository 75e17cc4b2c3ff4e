// An app that starts and ends in many ways. A file in its data folder, or a menu item, picks each.
const { app, BrowserWindow, Menu, dialog } = require("electron");
const { execFileSync, fork } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const file = (name) => path.join(app.getPath("userData"), name);
const has = (name) => fs.existsSync(file(name));
const open = (title, words, options) => {
  const window = new BrowserWindow({ width: 400, height: 300, ...options });
  window.loadURL(`data:text/html,${encodeURIComponent(`<title>${title}</title><p>${words}`)}`);
  return window;
};
let main;
const say = (words) => main.webContents.executeJavaScript(`document.body.append(${JSON.stringify(` ${words}`)})`);
const relaunch = (options, end = () => app.exit()) => (app.relaunch(options), end());

function spinForEver() {
  for (;;);
}

const actions = {
  "Error box": () => (dialog.showErrorBox("Sync failed", "The database is corrupt"), say("Synced")),
  "Error message": () => dialog.showMessageBox({ type: "error", message: "No disk", buttons: ["Retry"] }).then(() => say("Retried")),
  Help: () => open("Help", "How to", { webPreferences: { preload: path.join(__dirname, "broken_preload.js") } }),
  Spin: () => (fs.writeFileSync(file("done"), "done"), spinForEver()),
  Block: () => execFileSync("sleep", ["600"]),
  Save: function saveAndLeave() {
    fs.writeFileSync(file("done"), "done");
    app.quit();
  },
  Kill: () => process.kill(process.pid, "SIGKILL"),
  Relaunch: () => relaunch(),
  "Relaunch in French": () => relaunch({ args: [__dirname, "bonjour"] }, () => app.quit()),
  "Promise a relaunch": () => app.relaunch(),
  Fork: () => fork(path.join(__dirname, "broken_preload.js"), { silent: true }).on("exit", () => say("Child ended")),
  "Guard the draft": () =>
    main.on("close", (event) => {
      const buttons = ["Discard", "Cancel"];
      if (dialog.showMessageBoxSync({ message: "Discard the draft?", buttons, cancelId: 1 })) event.preventDefault();
    }),
  Stay: () => app.on("before-quit", (event) => event.preventDefault()),
};

if (has("early-error-box")) dialog.showErrorBox("No licence", "The licence has expired");
if (has("early-throw")) setImmediate(() => JSON.parse("early"));
if (has("early-timer")) setTimeout(() => say("Trial over"), 4000);
if (has("fatal")) {
  console.error("opening the database");
  require("no-such-module");
}
if (has("first-run")) {
  fs.rmSync(file("first-run"));
  relaunch();
}

if (!has("no-lock") && !app.requestSingleInstanceLock()) app.exit(1);
else {
  app.on("second-instance", (_event, words) => has("deaf") || say(`Handed ${words.pop()}`));
  app.whenReady().then(() => {
    if (has("licence") && dialog.showMessageBoxSync({ message: "Accept?", buttons: ["Accept", "Quit"], cancelId: 1 })) {
      return app.quit();
    }
    fs.appendFileSync(file("starts"), "+");
    const submenu = [...Object.entries(actions).map(([label, click]) => ({ label, click })), { role: "quit", label: "Quit" }];
    Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: "Do", submenu }]));
    const given = process.argv.slice(app.isPackaged ? 1 : 2).filter((word) => !word.startsWith("--"));
    main = open("Main", `Start ${fs.statSync(file("starts")).size} with [${given}]. Last: ${process.argv.at(-1)}`);
  });
}
