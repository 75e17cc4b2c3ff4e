const { contextBridge, ipcRenderer, shell } = require("electron");

contextBridge.exposeInMainWorld("app", {
  actions: [...ipcRenderer.sendSync("actions"), "Open from the preload"],
  act: (name) => (name === "Open from the preload" ? shell.openExternal("https://example.org/") : ipcRenderer.send("act", name)),
  listen: (listener) => ipcRenderer.on("say", (_, words) => listener(words)),
});
