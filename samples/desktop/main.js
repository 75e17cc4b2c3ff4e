const { app, BrowserWindow, Menu, dialog, ipcMain } = require("electron");
const fs = require("node:fs");
const path = require("node:path");

const stateFile = () => path.join(app.getPath("userData"), "notes.json");
const page = (name) => path.join(__dirname, "windows", name);
let state = { notes: [] };
let mainWindow;

function save(next) {
  state = next;
  fs.writeFileSync(stateFile(), JSON.stringify(state, null, 2));
  buildMenu();
}

function replaceNotes(notes) {
  save({ ...state, notes });
  mainWindow.webContents.send("changed", state);
}

async function importNotes() {
  const { canceled, filePaths } = await dialog.showOpenDialog(mainWindow, { properties: ["openFile"] });
  if (canceled) return;
  replaceNotes([...state.notes, ...fs.readFileSync(filePaths[0], "utf8").split("\n").filter(Boolean)]);
}

async function exportNotes() {
  const defaultPath = path.join(app.getPath("documents"), "notes.txt");
  const { canceled, filePath } = await dialog.showSaveDialog(mainWindow, { defaultPath });
  if (!canceled) fs.writeFileSync(filePath, state.notes.join("\n"));
}

async function deleteAll() {
  const question = { type: "warning", message: "Delete all notes?", buttons: ["Delete", "Cancel"] };
  const { response } = await dialog.showMessageBox(mainWindow, question);
  if (response === 0) replaceNotes([]);
}

function buildMenu() {
  const enabled = state.notes.length > 0;
  const file = [
    { label: "Import…", click: importNotes },
    { label: "Export…", click: exportNotes, enabled },
    { label: "Delete all…", click: deleteAll, enabled },
    { type: "separator" },
    { label: "Quit", role: "quit" },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: "&File", submenu: file }, { role: "editMenu" }]));
}

async function start() {
  const splash = new BrowserWindow({ width: 320, height: 180, frame: false });
  await splash.loadFile(page("splash.html"));
  if (fs.existsSync(stateFile())) state = { ...state, ...JSON.parse(fs.readFileSync(stateFile(), "utf8")) };
  buildMenu();
  const webPreferences = { preload: path.join(__dirname, "preload.js") };
  mainWindow = new BrowserWindow({ width: 1180, height: 560, show: false, webPreferences });
  await mainWindow.loadFile(page("index.html"));
  mainWindow.show();
  splash.close();
}

ipcMain.handle("load", () => state);
ipcMain.handle("save", (_event, next) => save(next));

if (app.requestSingleInstanceLock()) app.whenReady().then(start);
else app.quit();
