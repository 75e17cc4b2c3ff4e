// Notes what goes wrong in the main process. It wraps what dialogs.js, which is loaded before it, has put in place.
({ electron: { app, dialog }, note }) => {
  const described = (error) => String(error?.stack ?? error);

  // A monitor, unlike a handler, leaves what happens next to the app.
  process.on("uncaughtExceptionMonitor", (error) => note("uncaught", described(error)));

  app.on("web-contents-created", (_event, contents) => {
    contents.on("preload-error", (_event, path, error) => note("preload-error", `${path}: ${described(error)}`));
  });

  const { showErrorBox } = dialog;
  dialog.showErrorBox = (title, content) => {
    // Electron's own box. It is the only sign of an error that an ES module throws while it loads.
    if (title === "A JavaScript error occurred in the main process") {
      note("uncaught", String(content).replace("Uncaught Exception:\n", ""));
    } else note("error-box", `${title}\n${content}`);
    return showErrorBox(title, content);
  };
  for (const name of ["showMessageBox", "showMessageBoxSync"]) {
    const original = dialog[name];
    dialog[name] = (...values) => {
      const { type, title, message, detail } = values.findLast((value) => value && "message" in value) ?? {};
      if (type === "error") note("error-box", [title, message, detail].filter(Boolean).join("\n"));
      return original(...values);
    };
  }
}
