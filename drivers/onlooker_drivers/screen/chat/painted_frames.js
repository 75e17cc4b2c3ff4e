// Reports what a document shows in each frame that the browser paints, and no state in between.
// It runs in an isolated world, which the page cannot reach.
(pageTree) => {
  if (globalThis.onlookerFrames) return;
  const REPORT_EVERY_MS = 100;
  const NOT_PAINTING_MS = 1000;
  const name = Math.random().toString(36);
  const watched = new Map();
  let [nodes, frames, changes] = [[], [], []];
  let [isStale, isStopped, lastRoot, asOf] = [true, false, null, Date.now()];
  const tree = pageTree((node) => nodes.push(node), () => (isStale = true));

  function record() {
    asOf = Date.now();
    const root = isStale ? tree.read() : lastRoot;
    if (root && root !== lastRoot) frames.push([asOf, root]);
    [isStale, lastRoot] = [false, root];
    for (const [what, watch] of watched) {
      const value = watch.read();
      if (value !== watch.last) changes.push([asOf, what, (watch.last = value)]);
    }
  }

  // A resize observer is called after the page's animation callbacks and after layout, just before painting.
  // Its first call comes whether or not the size has changed.
  const beforePaint = new ResizeObserver(() => {
    beforePaint.disconnect();
    tree.noteStyles();
    if (isStale || watched.size) record();
    else asOf = Date.now();
  });

  function onFrame() {
    if (isStopped) return;
    if (document.documentElement) beforePaint.observe(document.documentElement);
    requestAnimationFrame(onFrame);
  }

  function send() {
    // A hidden page paints nothing. It is read as it would look if the person turned to it.
    if (Date.now() - asOf > NOT_PAINTING_MS && (document.hidden || !isStale)) record();
    onlookerPainted(JSON.stringify({ name, asOf, nodes, frames, changes, isTop: window === top }));
    [nodes, frames, changes] = [[], [], []];
  }

  const timer = setInterval(send, REPORT_EVERY_MS);
  addEventListener("pagehide", send);
  requestAnimationFrame(onFrame);
  globalThis.onlookerFrames = {
    record: () => (record(), send()),
    watch: (what, read) => (watched.set(what, { read }), record(), send()),
    stop() {
      isStopped = true;
      clearInterval(timer);
      removeEventListener("pagehide", send);
      tree.stop();
      delete globalThis.onlookerFrames;
    },
  };
}
