// Finds words in an element, and brings them into view.
() => {
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;

  function matchesIn(text, wanted) {
    const escaped = wanted.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
    const source = escaped.replaceAll(" ", "\\s*").replaceAll("'", "['‘’]").replaceAll('"', '["“”„]');
    const whole = `(?<![\\p{L}\\p{N}])${source}(?![\\p{L}\\p{N}])`;
    const tries = [[whole, "gu"], [whole, "giu"], [source, "giu"]];
    return tries.map((pattern) => [...text.matchAll(new RegExp(...pattern))]).find((found) => found.length) ?? [];
  }

  function textNodesIn(element) {
    const nodes = [];
    const walker = document.createTreeWalker(element.shadowRoot ?? element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) if (parentOf(walker.currentNode).checkVisibility()) nodes.push(walker.currentNode);
    return nodes;
  }

  // A range for each place where the words stand.
  function rangesOf(element, wanted) {
    const nodes = textNodesIn(element);
    const point = (offset, isEnd) => {
      for (const node of nodes) {
        if (offset < node.length + isEnd) return [node, offset];
        offset -= node.length;
      }
    };
    return matchesIn(nodes.map((node) => node.data).join(""), wanted).map((found) => {
      const range = new Range();
      range.setStart(...point(found.index, false));
      range.setEnd(...point(found.index + found[0].length, true));
      return range;
    });
  }

  const firstBox = (subject) => [...subject.getClientRects()].find((box) => box.width) ?? subject.getBoundingClientRect();

  // Centres a range or an element in each thing that scrolls it, unless it is well inside. Returns how to undo that.
  function reveal(subject) {
    const undo = [];
    const scrolling = document.scrollingElement;
    for (let outer = parentOf(subject.startContainer ?? subject); outer; outer = parentOf(outer)) {
      if (outer !== scrolling && !/auto|scroll/.test(getComputedStyle(outer).overflow)) continue;
      const view = outer === scrolling ? new DOMRect(0, 0, innerWidth, innerHeight) : outer.getBoundingClientRect();
      const box = firstBox(subject);
      const [left, top] = [box.x + box.width / 2 - view.x - view.width / 2, box.y + box.height / 2 - view.y - view.height / 2];
      const scroller = outer;
      const was = { left: outer.scrollLeft, top: outer.scrollTop, behavior: "instant" };
      undo.push(() => scroller.scrollTo(was));
      const ifFar = (distance, size) => (Math.abs(distance) > 0.35 * size ? distance : 0);
      outer.scrollBy({ left: ifFar(left, view.width), top: ifFar(top, view.height), behavior: "instant" });
    }
    return () => undo.forEach((each) => each());
  }

  // The range of some of an element's words, or of all that it shows. Null if they are not text of the page.
  function rangeIn(element, words) {
    if (words) {
      const all = rangesOf(element, words[0]);
      const own = all.filter((range) => parentOf(range.startContainer) === element);
      return (own.length > words[1] ? own : all)[words[1]] ?? null;
    }
    const nodes = textNodesIn(element).filter((node) => node.data.trim());
    const node = nodes.find((each) => parentOf(each) === element) ?? nodes[0];
    if (!node) return null;
    const range = new Range();
    range.selectNodeContents(node);
    return range;
  }

  // Where to point at those words, from the corner of the element's padding box.
  function pointAt(element, words) {
    const range = rangeIn(element, words);
    if (!range) return null;
    reveal(range);
    const [box, own] = [firstBox(range), element.getBoundingClientRect()];
    return { x: box.x + box.width / 2 - own.x - element.clientLeft, y: box.y + box.height / 2 - own.y - element.clientTop };
  }

  return { parentOf, matchesIn, textNodesIn, rangesOf, rangeIn, firstBox, reveal, pointAt };
}
