// Answers the save dialog of a download, which does not go through `dialog`.
({ electron, methods }) => {
  function watch(session) {
    const { emit } = session;
    // Not a listener, because it has to come after all of the app's own, which may choose the path.
    session.emit = function (name, event, item, ...rest) {
      const result = emit.call(this, name, event, item, ...rest);
      if (name === "will-download" && !event.defaultPrevented && item.getState() === "progressing" && !item.getSavePath()) {
        const path = methods.choosePath("save");
        if (path) item.setSavePath(path);
        else item.cancel();
      }
      return result;
    };
  }
  if (electron.app.isReady()) watch(electron.session.defaultSession);
  electron.app.on("session-created", watch);
}
