// Describes windows and the views in them, and does to them what a person does with their frames.
({ electron, methods }) => {
  const { BrowserView, BrowserWindow, webContents } = electron;
  // BaseWindow and WebContentsView are public from Electron 30.
  const allWindows = () => (electron.BaseWindow ?? BrowserWindow).getAllWindows().filter((each) => !each.isDestroyed());
  const windowWith = (id) => allWindows().find((each) => each.id === id);
  const isShown = (window) => window.isVisible() && !window.isMinimized() && window.getOpacity() > 0;

  // Electron has no getter for these two.
  const [colours, raised] = [new WeakMap(), new WeakMap()];
  function after(owner, name, observe) {
    const original = owner?.[name];
    if (!original) return;
    owner[name] = function (...values) {
      const result = original.apply(this, values);
      observe(this, ...values);
      return result;
    };
  }
  for (const kind of [BrowserView, electron.WebContentsView]) {
    after(kind?.prototype, "setBackgroundColor", (view, colour) => view.webContents && colours.set(view.webContents, colour));
  }
  let raises = 0;
  for (const name of ["addBrowserView", "setTopBrowserView"]) {
    after(BrowserWindow.prototype, name, (_, view) => view && raised.set(view, ++raises));
  }

  function isOpaque(contents) {
    const colour = colours.get(contents) ?? (contents.getType() === "browserView" ? "transparent" : "white");
    return !/^#(\w{4}|\w{8})$|^(rgb|hsl)a|transparent/i.test(colour);
  }

  function* viewsIn(parent, left, top) {
    for (const view of parent.children) {
      if (view.getVisible?.() === false) continue;
      const { x, y, width, height } = view.getBounds();
      if (!width || !height) continue;
      if (view.webContents) yield [view.webContents, { x: left + x, y: top + y, width, height }];
      yield* viewsIn(view, left + x, top + y);
    }
  }

  // From the back to the front.
  function viewsOf(window) {
    const [width, height] = window.getContentSize();
    const own = window.webContents ?? window.contentView?.webContents;
    const byHeight = (a, b) => (raised.get(a) ?? 0) - (raised.get(b) ?? 0);
    const added = window.contentView?.children
      ? [...viewsIn(window.contentView, 0, 0)].filter(([contents]) => contents !== own)
      : (window.getBrowserViews?.() ?? []).sort(byHeight).map((view) => [view.webContents, view.getBounds()]);
    return [[own, { x: 0, y: 0, width, height }], ...added]
      .filter(([contents]) => contents && !contents.isDestroyed() && (contents.getURL() || contents.isLoading()))
      .map(([contents, { x, y, ...size }]) => ({
        contents: contents.id,
        box: [x, y, x + size.width, y + size.height],
        address: contents.getURL(),
        zoom: contents.getZoomFactor(),
        opaque: isOpaque(contents),
      }))
      .filter(({ box }) => Math.min(box[2], width) > Math.max(box[0], 0) && Math.min(box[3], height) > Math.max(box[1], 0));
  }

  // One that is loading is about to show.
  const isUp = (window) => window.isVisible() || window.webContents?.isLoading();
  const modalOver = (window) => allWindows().find((each) => each.isModal() && each.getParentWindow() === window && isUp(each));

  const closing = new Set();

  return {
    windows: (targets) => ({
      pages: targets.map((target) => {
        const contents = webContents.fromDevToolsTargetId(target);
        return contents ? [contents.id, contents.hostWebContents?.id ?? null] : null;
      }),
      windows: allWindows().map((window) => ({
        id: window.id,
        title: window.getTitle(),
        minimised: window.isMinimized(),
        hidden: !isShown(window),
        enabled: window.isEnabled(),
        modal: modalOver(window)?.id ?? null,
        handle: window.getNativeWindowHandle().readUInt32LE(),
        size: window.getContentSize(),
        views: viewsOf(window),
      })),
    }),
    windowWith,
    // With no `contentsId`, the view that has the focus keeps it. Returns the one that has it.
    focus(id, contentsId) {
      const window = windowWith(id);
      if (!window) return null;
      const views = viewsOf(window).map(({ contents }) => webContents.fromId(contents));
      const contents = contentsId ? webContents.fromId(contentsId) : (views.findLast((each) => each.isFocused()) ?? views[0]);
      if (contents && !contents.isFocused()) contents.focus();
      return contents?.id ?? null;
    },
    closeWindow(id) {
      const window = windowWith(id);
      if (!window?.isClosable()) return "it has no close button";
      const end = () => closing.delete(id);
      closing.add(id);
      window.once("closed", end);
      // These come after the app's own listeners, and so see what it decided.
      window.once("close", (event) => event.defaultPrevented && end());
      window.webContents?.once("will-prevent-unload", (event) => event.defaultPrevented || end());
      // Later, so that an error is the app's own, and so that quitting does not cut off the reply.
      setImmediate(() => window.close());
      return null;
    },
    isClosing: (id) => closing.has(id),
    resize(id, width, height) {
      const window = windowWith(id);
      const [least, most] = [window.getMinimumSize(), window.getMaximumSize()];
      if (!window.isResizable()) return "the app does not let it be resized";
      if (window.isFullScreen()) return "it is in full screen";
      if (width < least[0] || height < least[1]) return `the app lets it be no smaller than ${least.join(" by ")}`;
      if (width > (most[0] || width) || height > (most[1] || height)) {
        return `the app lets it be no larger than ${most.map((side) => side || "any size").join(" by ")}`;
      }
      methods.dismissMenu();
      setImmediate(() => {
        if (!window.isMaximized()) return window.setSize(width, height);
        window.once("unmaximize", () => setTimeout(() => window.setSize(width, height), 100));
        window.unmaximize();
      });
      return null;
    },
    sizeOf: (id) => windowWith(id)?.getSize() ?? null,
  };
}
