// Notes what the app would show or open outside itself, and lets none of it happen.
({ require, electron, note, options }) => {
  const { app, Notification } = electron;
  const { dirname, join } = require("path");
  const MARK = "Onlooker noted: ";

  // These three also run in renderers, as text, so they use nothing from around them.
  function replaceShell(shell, require, note, home) {
    const fs = require("fs");
    const { basename, join, resolve, sep } = require("path");
    Object.assign(shell, {
      async openExternal(address) {
        if (!/^[a-z][a-z\d+.-]*:/i.test(String(address).trim())) throw new Error("Invalid URL");
        note("opened", String(address));
      },
      async openPath(path) {
        if (!fs.existsSync(path)) return "Failed to open path";
        note("opened", resolve(path));
        return "";
      },
      showItemInFolder: (path) => void (fs.existsSync(path) && note("opened", resolve(path))),
      beep() {},
      // The app goes on to expect that the file is gone, so one in the scenario's own folders is moved away.
      async trashItem(path) {
        const folder = fs.realpathSync(join(resolve(path), ".."));
        fs.lstatSync(path);
        note("log", `moved to the trash: ${path}`);
        if (!(folder + sep).startsWith(fs.realpathSync(home) + sep)) return;
        fs.renameSync(path, join(fs.mkdtempSync(join(home, "trash-")), basename(path)));
      },
    });
  }

  function replaceNotification(mark) {
    const Real = globalThis.Notification;
    if (!Real || Real[Symbol.for("onlooker")]) return;
    const { debug } = console;
    globalThis.Notification = new Proxy(Real, {
      get: (_, key) => key === Symbol.for("onlooker") || Real[key],
      construct(_, [title, settings], Kind) {
        const shown = new EventTarget();
        const tell = (type) => setTimeout(() => shown.dispatchEvent(new Event(type)));
        const fields = { body: "", tag: "", icon: "", data: null, ...settings, title: String(title), close: () => void tell("close") };
        for (const type of ["show", "click", "close", "error"]) {
          fields[`on${type}`] = null;
          shown.addEventListener(type, (event) => shown[`on${type}`]?.(event));
        }
        Object.setPrototypeOf(Object.assign(shown, fields), Kind.prototype);
        const isAllowed = Real.permission === "granted";
        if (isAllowed) debug(mark + JSON.stringify(["notification", `${title}\n${shown.body ?? ""}`]));
        tell(isAllowed ? "show" : "error");
        return shown;
      },
    });
  }

  // While file fields are answered, Chromium cancels these dialogs. That is not the app's fault.
  function notePickers(mark) {
    const { debug } = console;
    for (const name of ["showOpenFilePicker", "showSaveFilePicker", "showDirectoryPicker"].filter((each) => globalThis[each])) {
      const words = `The page called ${name}(), whose dialog Onlooker can only cancel.`;
      globalThis[name] = new Proxy(globalThis[name], {
        apply: (...call) => (debug(mark + JSON.stringify(["unanswerable", words])), Reflect.apply(...call)),
      });
    }
  }

  replaceShell(electron.shell, require, note, options.scenarioFolder);

  Notification.isSupported = () => true;
  Object.assign(Notification.prototype, {
    show() {
      note("notification", [this.title, this.subtitle, this.body].filter(Boolean).join("\n"));
      setImmediate(() => this.emit("show", {}));
    },
    close() {
      setImmediate(() => this.emit("close", {}));
    },
  });

  // A session's preload script is the one thing that runs before a window's own preload script and its page.
  const inPage = [replaceNotification, notePickers].map((each) => `(${each})(${JSON.stringify(MARK)})`).join(";");
  const preload = join(dirname(options.eventFile), "preload.cjs");
  require("fs").writeFileSync(preload, `{
    const { shell, webFrame } = require("electron");
    const note = (...what) => console.debug(${JSON.stringify(MARK)} + JSON.stringify(what));
    if (shell) (${replaceShell})(shell, require, note, ${JSON.stringify(options.scenarioFolder)});
    ${inPage};
    webFrame.executeJavaScript(${JSON.stringify(inPage)});
  }`);

  app.on("session-created", (session) => {
    if (session.registerPreloadScript) session.registerPreloadScript({ type: "frame", filePath: preload });
    else {
      const setPreloads = session.setPreloads.bind(session);
      session.setPreloads = (paths) => setPreloads([...new Set([preload, ...paths])]);
      session.setPreloads([]);
    }
    // A link such as mailto: goes to the system without passing through `shell`, but asks for this permission.
    const setHandler = session.setPermissionRequestHandler.bind(session);
    session.setPermissionRequestHandler = (handler) =>
      setHandler((contents, permission, answer, details) => {
        const decide = (isAllowed) => {
          if (permission === "openExternal" && isAllowed) note("opened", details.externalURL);
          answer(isAllowed && permission !== "openExternal");
        };
        return handler ? handler(contents, permission, decide, details) : decide(true);
      });
    session.setPermissionRequestHandler(null);
  });

  app.on("web-contents-created", (_, contents) => {
    // Electron 35 moved the message into the event, and warns of a listener that names more parameters.
    contents.on("console-message", (...values) => {
      const message = values[0].message ?? values[2];
      const [kind, text] = message.startsWith(MARK) ? JSON.parse(message.slice(MARK.length)) : [];
      if (["opened", "notification", "unanswerable", "log"].includes(kind)) note(kind, text);
    });
    // Preload scripts do not run in frames.
    contents.on("did-frame-navigate", (_event, _url, _code, _status, isMainFrame, process, routing) => {
      if (!isMainFrame) electron.webFrameMain.fromId(process, routing)?.executeJavaScript(inPage).catch(() => {});
    });
  });
}
