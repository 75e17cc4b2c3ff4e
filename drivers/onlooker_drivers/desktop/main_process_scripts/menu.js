// Reads the application menu, and chooses from it.
({ electron }) => {
  function* itemsOf(menu, above = [], enabled = true) {
    for (const item of menu?.items ?? []) {
      if (item.type === "separator" || !item.visible) continue;
      const path = [...above, item.label.replace(/&(.)/g, "$1")];
      if (item.submenu) yield* itemsOf(item.submenu, path, enabled && item.enabled);
      else yield { item, path, enabled: enabled && item.enabled };
    }
  }
  const menuItems = () => [...itemsOf(electron.Menu.getApplicationMenu())];

  return {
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
}
