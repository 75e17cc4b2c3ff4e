// Notes what goes wrong in the main process.
({ note }) => {
  // A monitor, unlike a handler, leaves what happens next to the app.
  process.on("uncaughtExceptionMonitor", (error) => note("uncaught", String(error?.stack ?? error)));
}
