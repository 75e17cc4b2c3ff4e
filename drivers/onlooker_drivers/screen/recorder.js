// Reports what one frame shows, whenever that changes. It runs in an isolated world, which the page cannot reach.
(read, isFrameVisible) => {
  if (globalThis.onlookerRecord) return;
  const kept = (window[Symbol.for("onlooker")] = { typed: new WeakMap() });
  const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };
  let [isStale, isFirst, last, lastSignature, notBefore, notAfter] = [true, true, "", "", 0, 0];
  const markStale = () => void (isStale = true);
  const observer = new MutationObserver(markStale);

  function observe(root) {
    observer.observe(root, CHANGES);
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) observe(element.shadowRoot);
  }

  function record() {
    if (document.readyState === "loading" || !isFrameVisible()) return;
    const began = performance.now();
    isStale = false;
    observe(document);
    const readings = JSON.stringify(read());
    if (readings !== last) onlookerReport(`${Number(window === top)}${Number(isFirst)}${readings}`);
    [last, isFirst] = [readings, false];
    // A large page keeps two thirds of its time.
    const cost = performance.now() - began;
    notBefore = began + 3 * cost;
    // A style sheet that an extension inserts gives no sign at all.
    notAfter = began + Math.max(200, 30 * cost);
  }

  // Highlights and animations change what shows without changing the document.
  function recordIfChanged() {
    const ranges = [...(CSS.highlights ?? [])].map(([name, all]) => [name, [...all].map((range) => range.endOffset)]);
    const animations = document.getAnimations().filter((animation) => animation.playState === "running");
    const signature = `${ranges} ${animations.length && Math.floor(performance.now() / 100)}`;
    isStale ||= signature !== lastSignature || performance.now() > notAfter;
    lastSignature = signature;
    if (isStale && performance.now() >= notBefore) record();
  }

  // Pixels are read from outside, while a check runs. See pixel_probe.js.
  addEventListener("onlooker-pixels", (event) => {
    (kept.verdicts ??= new WeakMap()).set(event.composedPath()[0], { isHidden: event.detail });
    markStale();
  }, true);
  addEventListener("input", (event) => {
    const [field] = event.composedPath();
    if (event.inputType) kept.typed.set(field, field.value ?? field.innerText.trim());
  }, true);
  for (const type of ["input", "pointerover", "focusin", "toggle", "resize", "load"]) addEventListener(type, markStale, true);
  document.addEventListener("DOMContentLoaded", markStale);
  const timer = setInterval(recordIfChanged, 16);
  globalThis.onlookerStopWatching = () => clearInterval(timer);
  globalThis.onlookerRecord = record;
}
