const { contextBridge, ipcRenderer } = require("electron");

contextBridge.exposeInMainWorld("store", {
  load: () => ipcRenderer.invoke("load"),
  save: (state) => ipcRenderer.invoke("save", state),
  onChange: (listener) => void ipcRenderer.on("changed", (_event, state) => listener(state)),
});
