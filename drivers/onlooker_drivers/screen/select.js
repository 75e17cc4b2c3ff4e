// Selects the first place in an element where the text stands, and lets the page know as a mouse would.
(element, wanted) => {
  const escaped = wanted.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const pattern = new RegExp(escaped.replaceAll(" ", "\\s*").replaceAll("'", "['‘’]").replaceAll('"', '["“”„]'), "i");
  element.scrollIntoView({ block: "nearest" });
  if (element.matches("input, textarea")) {
    const found = pattern.exec(element.value);
    if (!found) return false;
    element.focus();
    element.setSelectionRange(found.index, found.index + found[0].length);
  } else {
    const nodes = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (walker.currentNode.parentElement.checkVisibility()) nodes.push(walker.currentNode);
    }
    const found = pattern.exec(nodes.map((node) => node.data).join(""));
    if (!found) return false;
    const point = (offset, isEnd) => {
      for (const node of nodes) {
        if (offset < node.length + isEnd) return [node, offset];
        offset -= node.length;
      }
    };
    const [start, end] = [point(found.index, false), point(found.index + found[0].length, true)];
    if (getComputedStyle(start[0].parentElement).userSelect === "none") return false;
    getSelection().setBaseAndExtent(...start, ...end);
  }
  for (const type of ["pointerup", "mouseup"]) {
    element.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  }
  return true;
}
