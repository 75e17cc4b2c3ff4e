// Answers native dialogs, which would otherwise stop the app.
({ require, electron, note }) => {
  const answers = { open: [], save: [], message: [] };
  const plain = (label) => label.replace(/&(.)/g, "$1").replace(/(\.{3}|…)$/, "").trim().toLowerCase();

  function takeAnswer(kind) {
    if (answers[kind].length) note("answered", kind);
    return answers[kind].shift();
  }

  // `properties` are those of an open dialog, which offers files, folders or both.
  function choosePath(kind, properties) {
    let path = takeAnswer(kind);
    if (path && kind === "open") {
      const takesFolders = Boolean(properties?.includes("openDirectory"));
      const takesFiles = !takesFolders || properties.includes("openFile");
      const isFolder = require("fs").statSync(path, { throwIfNoEntry: false })?.isDirectory();
      if (isFolder ? !takesFolders : !takesFiles) {
        note("fault", `The open dialog asked for a ${takesFolders ? "folder" : "file"}, so ${path} could not be picked.`);
        path = undefined;
      }
    }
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
    showOpenDialogSync(...args) {
      const path = choosePath("open", args.findLast(Boolean)?.properties);
      return path && [path];
    },
    async showOpenDialog(...args) {
      const path = choosePath("open", args.findLast(Boolean)?.properties);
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

  return { choosePath, answer: (kind, answer) => void answers[kind].push(answer) };
}
