// Runs once in the app's main process. It answers native dialogs, reaches the menu, and notes uncaught errors.
// Notes go to a file, so that they can be read when the process is stuck or gone.
(require, journal) => {
  const electron = require("electron");
  const { appendFileSync } = require("fs");
  const note = (kind, text) => appendFileSync(journal, JSON.stringify({ kind, text }) + "\n");
  const answers = { open: [], save: [], message: [] };
  const plain = (label) => label.replace(/&(.)/g, "$1").replace(/(\.{3}|…)$/, "").trim().toLowerCase();

  // A monitor, unlike a handler, leaves what happens next to the app.
  process.on("uncaughtExceptionMonitor", (error) => note("uncaught", String(error?.stack ?? error)));

  function takeAnswer(kind) {
    if (answers[kind].length) note("answered", kind);
    return answers[kind].shift();
  }

  function choosePath(kind) {
    const path = takeAnswer(kind);
    note("log", `${kind} dialog: ${path ?? "cancelled"}`);
    return path;
  }

  function chooseButton({ title, message, detail, buttons, cancelId, defaultId }) {
    note("message", [title, message, detail].filter(Boolean).join("\n"));
    const labels = (buttons?.length ? buttons : ["OK"]).map(plain);
    const wanted = takeAnswer("message");
    if (wanted !== undefined && labels.includes(plain(wanted))) return labels.indexOf(plain(wanted));
    if (wanted !== undefined) note("fault", `The message dialog has no button "${wanted}", only: ${buttons ?? "OK"}.`);
    // As Electron does when the dialog is dismissed.
    const cancel = labels.findIndex((label) => label === "cancel" || label === "no");
    return cancelId ?? (cancel >= 0 ? cancel : Number(defaultId === 0 && labels.length > 1));
  }

  // Electron draws a page's alert() and confirm() with showMessageBox. Those are answered on the page's side.
  const isFromPage = (options) =>
    options.signal && "checkboxLabel" in options && ["OK", "OK,Cancel"].includes(String(options.buttons));
  const optionsIn = (args) => args.findLast((arg) => arg && "message" in arg) ?? {};

  Object.assign(electron.dialog, {
    showOpenDialogSync() {
      const path = choosePath("open");
      return path && [path];
    },
    async showOpenDialog() {
      const path = choosePath("open");
      return { canceled: !path, filePaths: path ? [path] : [] };
    },
    showSaveDialogSync: () => choosePath("save") ?? "",
    async showSaveDialog() {
      const path = choosePath("save");
      return { canceled: !path, filePath: path ?? "" };
    },
    showMessageBoxSync: (...args) => chooseButton(optionsIn(args)),
    async showMessageBox(...args) {
      const options = optionsIn(args);
      if (isFromPage(options)) return new Promise(() => {});
      return { response: chooseButton(options), checkboxChecked: Boolean(options.checkboxChecked) };
    },
    showErrorBox: (title, content) => note("message", `${title}\n${content}`),
  });

  function* itemsOf(menu, above = [], enabled = true) {
    for (const item of menu?.items ?? []) {
      if (item.type === "separator" || !item.visible) continue;
      const path = [...above, item.label.replace(/&(.)/g, "$1")];
      if (item.submenu) yield* itemsOf(item.submenu, path, enabled && item.enabled);
      else yield { item, path, enabled: enabled && item.enabled };
    }
  }
  const menuItems = () => [...itemsOf(electron.Menu.getApplicationMenu())];

  globalThis[Symbol.for("onlooker")] = {
    answer: (kind, answer) => void answers[kind].push(answer),
    menu: () => menuItems().map(({ item, path, enabled }) => ({ path, enabled, ticked: item.checked })),
    choose(index, address) {
      const { item } = menuItems()[index];
      // With no window manager no window has the focus, and handlers expect one.
      const windows = electron.BrowserWindow.getAllWindows();
      const window =
        electron.BrowserWindow.getFocusedWindow() ?? windows.find((each) => each.webContents.getURL() === address);
      // Later, so that an error is the app's own, and so that Quit does not cut off the reply.
      // On macOS the system carries out Quit, and `click` would do nothing.
      setImmediate(() => (item.role === "quit" ? electron.app.quit() : item.click({}, window, window?.webContents)));
    },
    hiddenAddresses() {
      const windows = electron.BrowserWindow.getAllWindows();
      const addresses = (visible) =>
        windows.filter((each) => each.isVisible() === visible).map((each) => each.webContents.getURL());
      return addresses(false).filter((address) => !addresses(true).includes(address));
    },
  };
  return process.versions.electron ?? null;
}
