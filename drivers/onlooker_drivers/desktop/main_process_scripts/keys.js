// Presses keys where the display is the user's own, on which a real key could reach any program.
({ electron, options }) => {
  const { globalShortcut, webContents } = electron;
  const MODIFIERS = {
    cmd: "meta", command: "meta", super: "meta", ctrl: "control", option: "alt",
    ...Object.fromEntries(["cmdorctrl", "commandorcontrol"].map((name) => [name, process.platform === "darwin" ? "meta" : "control"])),
    return: "enter", esc: "escape",
  };
  const plain = (accelerator) =>
    String(accelerator).toLowerCase().split("+").map((name) => MODIFIERS[name.trim()] ?? name.trim()).sort().join("+");
  const shortcuts = new Map();

  // Taken for real, they would be lost to the user and to other scenarios.
  if (!options.hasPrivateDisplay) {
    const register = (keys, callback) => !shortcuts.has(plain(keys)) && Boolean(shortcuts.set(plain(keys), callback));
    Object.assign(globalShortcut, {
      register,
      registerAll: (all, callback) => all.every((keys) => register(keys, callback)),
      isRegistered: (keys) => shortcuts.has(plain(keys)),
      unregister: (keys) => void shortcuts.delete(plain(keys)),
      unregisterAll: () => shortcuts.clear(),
    });
  }

  return {
    isGlobalShortcut(accelerator) {
      try {
        return globalShortcut.isRegistered(accelerator);
      } catch {
        return false; // No accelerator can have that key.
      }
    },
    fireGlobalShortcut: (accelerator) => void setImmediate(shortcuts.get(plain(accelerator))),
    sendKey(contentsId, keyCode, held) {
      const focused = webContents.getFocusedWebContents();
      const contents = focused?.hostWebContents?.id === contentsId ? focused : webContents.fromId(contentsId);
      const modifiers = held.map((name) => name.toLowerCase());
      const text = { Enter: "\r", Space: " ", Plus: "+" }[keyCode] ?? keyCode;
      contents.sendInputEvent({ type: "keyDown", keyCode, modifiers });
      if (text.length === 1 && modifiers.every((name) => name === "shift")) {
        contents.sendInputEvent({ type: "char", keyCode: text, modifiers });
      }
      if (!contents.isDestroyed()) contents.sendInputEvent({ type: "keyUp", keyCode, modifiers });
    },
  };
}
