// Lets screenshots tell whether something under a picture shows: it is painted black and white in turn, in its own place
// in the paint order. The document does not change. For pixel_probe.py, which calls the result's methods.
({ parentOf, reveal }, wanted) => {
  const NAME = "onlooker-probe";
  const kept = window[Symbol.for("onlooker")];
  const isText = (subject) => subject.nodeType === Node.TEXT_NODE;
  const bearsOnWanted = (subject) => {
    const text = (subject.data ?? (subject.value || subject.innerText) ?? "").trim().toLowerCase();
    return !wanted || wanted.includes(text) || wanted.split(" ").some((word) => text.includes(word));
  };
  function extentOf(subject) {
    if (!isText(subject)) return subject;
    const range = new Range();
    range.selectNodeContents(subject);
    return range;
  }
  // Without the edges, as a line's box is taller than its letters.
  const boxesOf = (subject) => [...extentOf(subject).getClientRects()]
    .map(({ left, top, right, bottom, height }) => [left + 1, top + height / 4, right - 1, bottom - height / 4]);

  let waiting = [...kept.doubts].filter((subject) => subject.isConnected && bearsOnWanted(subject));
  let [batch, scrollBack, unpaint] = [[], () => {}, () => {}];

  return {
    // Brings the next into view, and gives the boxes of it and of its neighbours in view.
    next() {
      this.end();
      if (!waiting.length) return [];
      scrollBack = reveal(extentOf(waiting[0]));
      const { top, bottom } = extentOf(waiting[0]).getBoundingClientRect();
      const isNear = (subject) => {
        const box = extentOf(subject).getBoundingClientRect();
        return isText(subject) && isText(waiting[0]) && parentOf(parentOf(subject))?.contains(waiting[0]) &&
          box.top >= top && box.bottom <= bottom && box.left >= 0 && box.right <= innerWidth;
      };
      batch = waiting.filter((subject, index) => !index || isNear(subject));
      waiting = waiting.filter((subject) => !batch.includes(subject));
      return batch.map((subject) => ({ boxes: boxesOf(subject), isText: isText(subject) }));
    },
    paint(colour) {
      unpaint();
      if (!isText(batch[0])) {
        const filter = `brightness(0) invert(${Number(colour === "white")})`;
        const animation = batch[0].animate({ filter: [filter, filter] }, { fill: "both" });
        unpaint = () => animation.cancel();
        return;
      }
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`::highlight(${NAME}) { color: ${colour}; background-color: ${colour} }`);
      const roots = new Set([document, ...batch.map((subject) => subject.getRootNode())]);
      for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
      CSS.highlights.set(NAME, Object.assign(new Highlight(...batch.map(extentOf)), { priority: 2 ** 30 }));
      unpaint = () => {
        CSS.highlights.delete(NAME);
        for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
      };
    },
    decide(hidden) {
      batch.forEach((subject, index) => {
        (kept.verdicts ??= new WeakMap()).set(subject, { isHidden: hidden[index] });
        subject.dispatchEvent(new CustomEvent("onlooker-pixels", { detail: hidden[index], composed: true }));
      });
    },
    end() {
      unpaint();
      scrollBack();
      unpaint = scrollBack = () => {};
    },
  };
}
