// An app with a menu item for each thing that can go wrong.
const { app, BrowserWindow, Menu, dialog } = require("electron");
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const open = (html, options) => new BrowserWindow(options).loadURL(`data:text/html,${encodeURIComponent(html)}`);
const documents = (name) => path.join(app.getPath("documents"), name);

const actions = {
  Throw: () => JSON.parse("broken"),
  Reject: () => Promise.reject(new Error("nobody catches this")),
  Crash: () => process.exit(70),
  Ask: () => dialog.showMessageBoxSync({ message: "Really?", buttons: ["&Yes", "No"] }) === 0 && open("<title>Yes</title>y"),
  Save: () => fs.writeFileSync(documents("saved.txt"), "old words"),
  "Save late": () => setTimeout(actions.Save, 100),
  Twins: () => [1, 2].forEach(() => open("<title>Twin</title>twin")),
  Unseen: () => open("<title>Unseen</title>unseen", { show: false }),
};
const items = Object.entries(actions).map(([label, click]) => ({ label, click }));
const view = [{ label: "Ruler", type: "checkbox" }, { label: "Zoom", enabled: false }];
Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: "&Do", submenu: items }, { label: "View", submenu: view }]));

// What an app does to its surroundings: files in each usual place, and a helper in a session of its own.
const { XDG_CONFIG_HOME, XDG_CACHE_HOME } = process.env;
for (const folder of [os.homedir(), os.tmpdir(), XDG_CONFIG_HOME, XDG_CACHE_HOME, app.getPath("documents")]) {
  fs.writeFileSync(path.join(folder, "left-by-the-app"), "here");
}
spawn("sh", ["-c", "sleep 1000 &"], { detached: true, stdio: "ignore" });
console.log("the app says hello");
console.error("the app warns");

app.whenReady().then(() => open(`<title>Faulty</title><h1>Welcome</h1>
  <button onclick="console.log('about to throw'); missing()">Throw</button>
  <button onclick="setTimeout(() => { for (;;); }, 50)">Freeze</button>`));
