// Where an element or some of its words are, whether that is in view, and the colours of the letters.
async ({ parentOf, rangeIn, textNodesIn, firstBox, reveal }, element, { words, isText, withColours }) => {
  const range = (words || isText) && rangeIn(element, words);
  const kept = window[Symbol.for("onlooker")];
  if (withColours) kept.scrollBack = reveal(range || element);
  const shown = await new Promise((done) => {
    const observer = new IntersectionObserver(([entry]) => done(entry.intersectionRect, observer.disconnect()));
    observer.observe(element);
  });
  const [box, own] = [range ? firstBox(range) : element.getBoundingClientRect(), element.getBoundingClientRect()];
  const inView = Math.min(box.right, shown.right) - Math.max(box.left, shown.left) > 1 &&
    Math.min(box.bottom, shown.bottom) - Math.max(box.top, shown.top) > Math.min(box.height / 2, 20);

  // Filters count, as some dark modes invert the whole page.
  function colourOf(holder) {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    const style = getComputedStyle(holder);
    const filters = [];
    for (let outer = holder; outer; outer = parentOf(outer)) {
      canvas.globalAlpha *= getComputedStyle(outer).opacity;
      filters.push(...(getComputedStyle(outer).filter.match(/(invert|hue-rotate|grayscale|sepia|saturate|brightness|contrast)\(.*?\)/g) ?? []));
    }
    canvas.filter = filters.join(" ") || "none";
    canvas.fillStyle = holder instanceof SVGElement ? style.fill : style.webkitTextFillColor;
    canvas.fillRect(0, 0, 1, 1);
    return [...canvas.getImageData(0, 0, 1, 1).data];
  }
  const nodes = textNodesIn(element).filter((node) => node.data.trim() && (!words || range?.intersectsNode(node)));
  const holders = element.matches("input, textarea, select") ? [element] : [...new Set(nodes.map(parentOf))];
  return {
    box: [box.left - own.left, box.top - own.top, box.right - own.left, box.bottom - own.top],
    inView,
    letters: withColours ? holders.slice(0, 100).map(colourOf) : [],
  };
}
