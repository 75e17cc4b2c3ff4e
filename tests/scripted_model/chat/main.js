const { app, BrowserWindow, ipcMain, net } = require("electron");
require("./requests.js");

ipcMain.on("ask", ({ sender }, way, name) => {
  ask(name, (data) => sender.isDestroyed() || sender.send("data", data), way === "net" ? net.fetch : fetch);
});
app.whenReady().then(() => {
  new BrowserWindow({ webPreferences: { nodeIntegration: true, contextIsolation: false } }).loadFile("index.html");
});
