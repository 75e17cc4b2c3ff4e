// Runs in the app's main process before its first line, and so before Electron is ready.
// Each file in main_process_scripts/ is one function. It gets the tools below, and may return methods for
// `MainProcess.call`. Notes go to a file, so that they can be read when the process is stuck or gone.
(require, scripts, options) => {
  const electron = require("electron");
  const { appendFileSync } = require("fs");
  const note = (kind, text) => appendFileSync(options.eventFile, JSON.stringify({ kind, text }) + "\n");
  const methods = (globalThis[Symbol.for("onlooker")] = {});
  for (const script of scripts) Object.assign(methods, script({ require, electron, note, methods, options }));
  for (const [method, values] of options.firstCalls) methods[method](...values);
  return process.versions.electron;
}
