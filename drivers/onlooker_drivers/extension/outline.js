// A line for each visible element of one frame: its text, font and colours. A mark counts as the text that it holds.
({ isClear, isVisible, textBoxes }, marksSelector) => {
  const MEDIA_AND_CONTROLS = "img, svg, video, canvas, iframe, input, select, textarea, button";
  const childrenOf = (element) =>
    [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes].flatMap((node) =>
      node.matches?.(marksSelector) ? childrenOf(node) : [node],
    );
  const lines = [];
  const visit = (element) => {
    const children = childrenOf(element);
    const own = children.filter((node) => node instanceof Text);
    const isReadable = own.some((node) => textBoxes(node).length);
    const text = isReadable && own.map((node) => node.data).join("").replace(/\s+/g, " ").trim();
    const style = getComputedStyle(element);
    // The page's background fills the window, whatever the size of its box.
    const painted = !isClear(style.backgroundColor) && (isVisible(element) || element.matches("html, body"));
    if (text || painted || (element.matches(MEDIA_AND_CONTROLS) && isVisible(element))) {
      const address = element.getAttribute("href") ?? element.getAttribute("src");
      const font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}, ${style.color}`;
      const parts = [text && `"${text}"`, address, text && font, painted && `on ${style.backgroundColor}`];
      lines.push([`<${element.localName}>`, ...parts.filter(Boolean)].join(" "));
    }
    children.filter((node) => node instanceof Element).forEach(visit);
  };
  visit(document.documentElement);
  return lines;
}
