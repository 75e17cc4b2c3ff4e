// Reads the application, context and tray menus, and chooses from them.
({ electron, methods, note }) => {
  const { BrowserWindow, Menu, Tray, webContents } = electron;

  function* itemsOf(menu, above = [], enabled = true) {
    for (const item of menu?.items ?? []) {
      if (item.type === "separator" || !item.visible) continue;
      const path = [...above, item.label.replace(/&(.)/g, "$1")];
      if (item.submenu) yield* itemsOf(item.submenu, path, enabled && item.enabled);
      else yield { item, path, enabled: enabled && item.enabled && item.type !== "header" };
    }
  }

  // On Linux and Windows a window can have a menu bar of its own.
  const menuBars = new WeakMap();
  const anyWindow = Object.getPrototypeOf(BrowserWindow.prototype);
  const { setMenu } = anyWindow;
  anyWindow.setMenu = function (menu) {
    if (process.platform !== "darwin") menuBars.set(this, menu);
    return setMenu.call(this, menu);
  };

  // A context menu is kept open here and not drawn, since a drawn one takes the user's pointer and keyboard.
  let popup = null;
  function dismissMenu() {
    const open = popup;
    popup = null;
    if (open) setImmediate(() => (open.menu.emit("menu-will-close", {}), open.callback?.()));
    return Boolean(open);
  }
  Menu.prototype.popup = function (options = {}) {
    if (options === null || typeof options !== "object") throw new TypeError("Options must be an object");
    dismissMenu();
    const window = methods.windowWith(options.window?.id) ?? BrowserWindow.getFocusedWindow();
    popup = { menu: this, window, callback: typeof options.callback === "function" ? options.callback : null };
    this.emit("menu-will-show", {});
    note("log", `context menu: ${[...itemsOf(this)].map(({ path }) => path.join(" > ")).join(", ")}`);
  };
  Menu.prototype.closePopup = function () {
    if (popup?.menu === this) dismissMenu();
  };

  const trayMenus = new Map();
  const { setContextMenu, on } = Tray.prototype;
  Object.assign(Tray.prototype, {
    setContextMenu(menu) {
      setContextMenu.call(this, menu);
      trayMenus.set(this, { menu });
    },
    // On macOS and Windows an app may make its menu only when the icon is clicked. Linux has neither method nor event.
    ...(process.platform !== "linux" && {
      on(...values) {
        if (!trayMenus.has(this)) trayMenus.set(this, {});
        return on.apply(this, values);
      },
      popUpContextMenu(menu) {
        trayMenus.get(this).poppedUp = menu;
      },
    }),
  });
  const trays = () => [...trayMenus].filter(([tray]) => !tray.isDestroyed());

  const MENUS = {
    application: (window) => [menuBars.get(window) ?? Menu.getApplicationMenu()],
    context: () => (popup?.window?.isDestroyed() ? [] : [popup?.menu]),
    tray: () => trays().map(([, { menu, poppedUp }]) => menu ?? poppedUp),
  };
  const itemsIn = (kind, window) => MENUS[kind](window).flatMap((menu) => [...itemsOf(menu)]);

  return {
    dismissMenu,
    openTrayMenus() {
      for (const [tray, { menu }] of trays()) if (!menu && process.platform !== "linux") tray.emit("right-click", {}, tray.getBounds());
    },
    menu: (kind, windowId) =>
      itemsIn(kind, methods.windowWith(windowId)).map(({ item, path, enabled }) => ({ path, enabled, ticked: item.checked })),
    // False if the menu has changed since it was read.
    choose(kind, windowId, path) {
      const window = (kind === "context" && popup?.window) || methods.windowWith(windowId);
      const item = itemsIn(kind, window).find((each) => each.enabled && each.path.join("\n") === path.join("\n"))?.item;
      if (!item) return false;
      const inView = window && webContents.fromId(methods.focus(window.id) ?? 0);
      const focused = webContents.getFocusedWebContents();
      const contents = inView && focused?.hostWebContents === inView ? focused : inView;
      // Later, so that an error is the app's own, and so that Quit does not cut off the reply.
      // On macOS the system carries out Quit, and `click` would do nothing.
      setImmediate(() => (item.role === "quit" ? electron.app.quit() : item.click({}, window, contents)));
      dismissMenu();
      return true;
    },
  };
}
