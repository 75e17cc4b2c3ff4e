// Runs an Electron app on plain Node: `node electron.js APP [switches]`. Its windows are pages of a headless Chromium.
// It has as much of the electron module as the tests use, and follows Electron where they depend on it.
const { spawn } = require("node:child_process");
const { EventEmitter, once } = require("node:events");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const [folder, ...switches] = process.argv.slice(2);
const valueOf = (name) => switches.find((each) => each.startsWith(`--${name}=`))?.split("=")[1];

if ("ELECTRON_RUN_AS_NODE" in process.env) {
  console.error(`electron: bad option: ${switches[0]}`);
  process.exit(9);
}
if (valueOf("inspect") && process.env.INSPECT_FUSE !== "off") require("node:inspector").open(0, "127.0.0.1");
// Electron goes on after either of these.
process.on("uncaughtException", (error) => dialog.showErrorBox("A JavaScript error occurred in the main process", error));
process.on("unhandledRejection", (error) => process.emitWarning(error.stack, "UnhandledPromiseRejectionWarning"));

const replies = new EventEmitter();
const windows = [];
const handlers = {};
let socket;
let calls = 0;
let applicationMenu = null;

async function send(method, params = {}, sessionId) {
  socket.send(JSON.stringify({ id: ++calls, method, params, sessionId }));
  return (await once(replies, String(calls)))[0].result;
}

async function startChromium() {
  const ours = switches.filter((each) => !each.startsWith("--inspect"));
  const chromium = spawn(process.env.STAND_IN_CHROMIUM, [...ours, "--disable-gpu"], {
    stdio: ["ignore", "inherit", "pipe"],
  });
  chromium.on("exit", (code) => process.exit(code ?? 1));
  chromium.stderr.pipe(process.stderr);
  let printed = "";
  const address = await new Promise((resolve) =>
    chromium.stderr.on("data", (data) => {
      const found = /ws:\S+(?=\s)/.exec((printed += data));
      if (found) resolve(found[0]);
    }),
  );
  socket = new WebSocket(address);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    replies.emit(String(message.id ?? `${message.sessionId} ${message.method}`), message);
  };
  await once(socket, "open");
}

const PRELOAD_API = `{
  contextBridge: { exposeInMainWorld: (name, api) => (window[name] = api) },
  ipcRenderer: {
    invoke: (...call) => new Promise((resolve) => toMain(JSON.stringify([waiting.push(resolve) - 1, ...call]))),
    on: (channel, listener) => addEventListener(channel, (event) => listener({}, event.detail)),
  },
}`;

class BrowserWindow {
  static getAllWindows = () => windows;
  static getFocusedWindow = () => null;
  #address = "";

  constructor({ show = true, webPreferences = {} } = {}) {
    Object.assign(this, { visible: show, preload: webPreferences.preload });
    windows.push(this);
    this.webContents = {
      getURL: () => this.#address,
      send: (channel, detail) => this.#run(`dispatchEvent(new CustomEvent("${channel}", ${JSON.stringify({ detail })}))`),
    };
  }

  #run = (expression) => send("Runtime.evaluate", { expression }, this.session);
  isVisible = () => this.visible;
  show = () => (this.visible = true);
  loadFile = (file) => this.loadURL(pathToFileURL(file).href);

  async loadURL(url) {
    ({ targetId: this.target } = await send("Target.createTarget", { url: "about:blank" }));
    ({ sessionId: this.session } = await send("Target.attachToTarget", { targetId: this.target, flatten: true }));
    await send("Page.enable", {}, this.session);
    if (this.preload) await this.#bridge();
    this.#address = url;
    const loaded = once(replies, `${this.session} Page.loadEventFired`);
    await send("Page.navigate", { url }, this.session);
    await loaded;
  }

  async #bridge() {
    const source = `window.waiting = []; ((require) => {${fs.readFileSync(this.preload)}})(() => (${PRELOAD_API}))`;
    await send("Runtime.enable", {}, this.session);
    await send("Runtime.addBinding", { name: "toMain" }, this.session);
    await send("Page.addScriptToEvaluateOnNewDocument", { source }, this.session);
    replies.on(`${this.session} Runtime.bindingCalled`, async ({ params }) => {
      if (params.name !== "toMain") return;
      const [index, channel, ...args] = JSON.parse(params.payload);
      this.#run(`waiting[${index}](${JSON.stringify(await handlers[channel]({}, ...args))})`);
    });
  }

  close() {
    windows.splice(windows.indexOf(this), 1);
    send("Target.closeTarget", { targetId: this.target });
  }
}

const Menu = {
  getApplicationMenu: () => applicationMenu,
  setApplicationMenu: (menu) => (applicationMenu = menu),
  buildFromTemplate: (template) => ({
    items: template.map(({ submenu, click, ...options }) => ({
      ...{ label: "", enabled: true, visible: true, checked: false, ...options },
      submenu: submenu && Menu.buildFromTemplate(submenu),
      click(event, window) {
        if (this.type === "checkbox") this.checked = !this.checked;
        return click?.(this, window, event);
      },
    })),
  }),
};

const app = {
  getPath: (name) => ({ userData: valueOf("user-data-dir"), documents: path.join(os.homedir(), "Documents") })[name],
  whenReady: () => ready,
  quit: () => send("Browser.close"),
  requestSingleInstanceLock: () => !fs.existsSync(path.join(app.getPath("userData"), "SingletonLock")),
};
const dialog = { showErrorBox: (title, content) => console.error(title, content) };
const electron = { app, BrowserWindow, Menu, dialog, ipcMain: { handle: (name, handler) => (handlers[name] = handler) } };

Module._cache.electron = Object.assign(new Module("electron"), { loaded: true, exports: electron });
const resolve = Module._resolveFilename;
Module._resolveFilename = (request, ...rest) => (request === "electron" ? request : resolve(request, ...rest));

const ready = startChromium();
const main = path.resolve(folder, JSON.parse(fs.readFileSync(path.join(folder, "package.json"))).main);
import(pathToFileURL(main)).catch((error) => console.error(`App threw an error during load\n${error.stack}`));
