// Where a person would turn the wheel to scroll an element: over whatever scrolls most of it.
({ parentOf, reveal }, element) => {
  const GRID = 9;
  const isPage = element === document.documentElement;
  if (!isPage) reveal(element);
  const own = element.getBoundingClientRect();
  const [left, top] = isPage ? [0, 0] : [Math.max(own.left, 0), Math.max(own.top, 0)];
  const [right, bottom] = isPage ? [innerWidth, innerHeight] : [Math.min(own.right, innerWidth), Math.min(own.bottom, innerHeight)];

  function scrollerAt(x, y) {
    let inner = document.elementFromPoint(x, y);
    for (let deeper; (deeper = inner?.shadowRoot?.elementFromPoint(x, y)) && deeper !== inner; ) inner = deeper;
    const scrolls = (each) => each.scrollHeight > each.clientHeight + 1 &&
      (each === document.scrollingElement || /auto|scroll/.test(getComputedStyle(each).overflowY));
    while (inner && !scrolls(inner)) inner = parentOf(inner);
    return inner;
  }

  const points = new Map();
  for (let i = 0; i < GRID * GRID; i++) {
    const x = left + ((right - left) * ((i % GRID) + 0.5)) / GRID;
    const y = top + ((bottom - top) * (Math.floor(i / GRID) + 0.5)) / GRID;
    const scroller = scrollerAt(x, y);
    if (scroller) points.set(scroller, [...(points.get(scroller) ?? []), [x, y]]);
  }
  const [scroller, over] = [...points].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  const [x, y] = over?.[over.length >> 1] ?? [(left + right) / 2, (top + bottom) / 2];
  return { x: x - own.x, y: y - own.y, height: Math.min(scroller?.clientHeight ?? Infinity, bottom - top) };
}
