// Notes the timers of one JavaScript context: a page, a content script, a worker or a main process.
// It adds no global and no property, and timers keep their ids, order and arguments.
() => {
  if (Reflect.isExtensible.onlookerTimers) return;
  // A timer that repeats is awaited for this long, as it may be a retry or a countdown. After that it is a clock.
  const REPEATS_AWAITED_MS = 3200;
  const LONGEST_REARM_MS = 2000;
  const now = Date.now;
  const { apply } = Reflect;
  const pending = new Map();
  const lastBySite = new Map();
  const originals = new WeakMap();

  function replace(owner, name, traps) {
    const proxy = new Proxy(owner[name], traps);
    originals.set(proxy, owner[name]);
    owner[name] = proxy;
  }

  function start(original, self, [callback, delay, ...rest], isInterval) {
    if (typeof callback !== "function") return apply(original, self, [callback, delay, ...rest]);
    const site = String(new Error().stack).split("\n", 8).filter((line) => !line.includes(" async ")).join();
    const wait = typeof delay === "object" ? 0 : Number(delay) || 0;
    const armed = now();
    const last = lastBySite.get(site);
    // A wait that grows is a retry backing off, which will end.
    const previous = last && armed - last.fired < LONGEST_REARM_MS && wait <= last.wait * 1.4 + 20 ? last : null;
    const isLoading = globalThis.document && document.readyState !== "complete";
    const began = previous?.began ?? (isLoading ? 0 : armed);
    const timer = { wait, armed, due: armed + wait, began, isInterval, rearmedAfter: previous?.fired };
    const id = apply(original, self, [
      function (...values) {
        timer.fired = now();
        if (isInterval) timer.due = timer.fired + wait;
        else pending.delete(id);
        if (lastBySite.size > 1000) lastBySite.clear();
        if (!isInterval) lastBySite.set(site, timer);
        return apply(callback, this, values);
      },
      delay,
      ...rest,
    ]);
    pending.set(id, timer);
    return id;
  }

  // Whether a timer that is no clock will fire by `until`. Both are in milliseconds since 1970.
  function isDue(lastAction, until) {
    return [...pending.values()].some(({ armed, due, began, isInterval, rearmedAfter }) => {
      const repeats = isInterval || (rearmedAfter && !(rearmedAfter < lastAction && lastAction <= armed));
      const isAwaited = !repeats || (began >= lastAction && due <= began + REPEATS_AWAITED_MS);
      // Node can also cancel a timer through its handle, which leaves it here.
      return isAwaited && due <= until && now() < due + LONGEST_REARM_MS;
    });
  }

  for (const kind of ["Timeout", "Interval"]) {
    replace(globalThis, `set${kind}`, { apply: (...call) => start(...call, kind === "Interval") });
    replace(globalThis, `clear${kind}`, { apply: (...call) => (pending.delete(call[2][0]), apply(...call)) });
  }
  replace(Reflect, "isExtensible", { get: (original, key) => (key === "onlookerTimers" ? isDue : original[key]) });
  replace(Function.prototype, "toString", {
    apply: (original, self, values) => apply(original, originals.get(self) ?? self, values),
  });
}
