// Selects the first place in an element where the text stands, and lets the page know as a mouse would.
({ matchesIn, rangesOf, parentOf }, element, wanted) => {
  element.scrollIntoView({ block: "nearest" });
  if (element.matches("input, textarea")) {
    const [found] = matchesIn(element.value, wanted);
    if (!found) return false;
    element.focus();
    element.setSelectionRange(found.index, found.index + found[0].length);
  } else {
    const [range] = rangesOf(element, wanted);
    if (!range || getComputedStyle(parentOf(range.startContainer)).userSelect === "none") return false;
    getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }
  for (const type of ["pointerup", "mouseup"]) {
    element.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  }
  return true;
}
