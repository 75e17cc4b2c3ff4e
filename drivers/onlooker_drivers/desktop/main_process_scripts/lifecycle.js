// Keeps a file that says how this process was started, and why it ends. app_lifecycle.py reads it.
({ require, electron: { app, BrowserWindow }, note, options }) => {
  const { renameSync, writeFileSync } = require("fs");
  const without = (words, unwanted) => words.filter((word) => !unwanted(word));
  const own = (words) => without(words, (word) => options.switches.includes(word));
  const invocation = (program, words) => ({ command: [program, ...words], cwd: process.cwd(), env: { ...process.env } });
  const firstArguments = own(process.argv.slice(1));
  const state = {};

  function save(changes) {
    writeFileSync(`${options.lifecycleFile}.draft`, JSON.stringify(Object.assign(state, changes)));
    renameSync(`${options.lifecycleFile}.draft`, options.lifecycleFile);
  }
  save({ started: invocation(process.execPath, without(firstArguments, (word) => word === options.link)) });

  // A program that the app starts with these would stop at its first line too. A link is looked for by its position.
  for (const words of [process.argv, process.execArgv]) {
    const kept = without(options.link ? own(words) : words, (word) => word.startsWith("--inspect-brk"));
    words.splice(0, Infinity, ...kept);
  }

  // Electron would start it with its output thrown away, and perhaps without our switches.
  app.relaunch = ({ execPath, args } = {}) => {
    save({ relaunch: invocation(execPath || process.execPath, execPath || args ? own(args ?? []) : firstArguments) });
    return true;
  };

  const { requestSingleInstanceLock } = app;
  app.requestSingleInstanceLock = (...values) => {
    const hasLock = requestSingleInstanceLock.apply(app, values);
    save({ is_lock_refused: !hasLock });
    return hasLock;
  };

  for (const name of ["quit", "exit"]) {
    const original = app[name];
    app[name] = (...values) => {
      // Onlooker's scripts are evaluated, and Electron's own are built in: neither has a path.
      const callers = String(new Error().stack).split("\n").filter((line) => /[/\\]/.test(line) && !/[ (]node:/.test(line));
      const hadWindows = BrowserWindow.getAllWindows().some((window) => window.isVisible());
      // An app may put off a quit and then finish it itself. The first call is the cause.
      if (!state.quit || Date.now() > state.quit.at + options.timeout * 1000) {
        save({ quit: { call: `app.${name}(${values.filter(Number.isInteger)})`, callers, had_windows: hadWindows, at: Date.now() } });
      }
      return original.apply(app, values);
    };
  }

  // The real ones would change which program opens a kind of link on the person's machine.
  const schemes = new Set();
  app.setAsDefaultProtocolClient = (scheme) => (note("log", `asked to open ${scheme}: links`), schemes.add(scheme), true);
  app.removeAsDefaultProtocolClient = (scheme) => schemes.delete(scheme);
  app.isDefaultProtocolClient = (scheme) => schemes.has(scheme);

  return {
    exit: () => void setImmediate(() => app.exit()),
    // As macOS hands over a link. Other systems put it on the command line.
    openUrl(link) {
      const emit = () => app.emit("open-url", { preventDefault() {} }, link);
      if (app.isReady()) setImmediate(emit);
      else app.once("will-finish-launching", () => queueMicrotask(emit));
    },
  };
}
