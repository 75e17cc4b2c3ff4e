// A line for each thing that shows in one frame, with its look. A mark counts as the text that it holds.
(marksSelector) => {
  const THINGS = "img, svg, video, canvas, iframe, input, select, textarea, button";
  const childrenOf = (element) =>
    [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes].flatMap((node) =>
      node.matches?.(marksSelector) ? childrenOf(node) : [node],
    );
  const lines = [];
  const visit = (element) => {
    const children = childrenOf(element);
    if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
      const own = children.filter((node) => node instanceof Text).map((node) => node.data);
      const text = own.join("").replace(/\s+/g, " ").trim();
      const style = getComputedStyle(element);
      const painted = style.backgroundColor !== "rgba(0, 0, 0, 0)";
      if (text || painted || element.matches(THINGS)) {
        const address = element.getAttribute("href") ?? element.getAttribute("src");
        const look = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}, ${style.color}`;
        const parts = [text && `"${text}"`, address, text && look, painted && `on ${style.backgroundColor}`];
        lines.push([`<${element.localName}>`, ...parts.filter(Boolean)].join(" "));
      }
    }
    children.filter((node) => node instanceof Element).forEach(visit);
  };
  visit(document.documentElement);
  return lines;
}
