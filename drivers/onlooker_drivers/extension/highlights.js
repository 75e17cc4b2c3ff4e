// The highlighted passages of one frame: CSS Custom Highlights and marking elements, through open shadow roots.
({ isRangeVisible, isNoticeable, colourDistance, doubts }, marksSelector) => {
  const elementOf = (node) => (node instanceof Element ? node : (node.parentElement ?? node.host ?? document.body));

  // A highlight that no rule styles is registered all the same, and nobody can see it.
  function standsOut(range, element, style, plain, mark) {
    const ifChanged = (name, colours = style[name]) => (style[name] === plain[name] ? "" : colours);
    const paints = [style.backgroundColor, ifChanged("textShadow"), ifChanged("textDecorationLine", style.textDecorationColor)];
    if (mark) {
      if (style.backgroundImage.includes("url(") || style.fontWeight !== plain.fontWeight) return true;
      paints.push(style.backgroundImage, ifChanged("boxShadow"), ifChanged("outlineStyle", style.outlineColor));
      paints.push(ifChanged("borderBottomWidth", style.borderBottomColor));
    }
    // A mark's letters are black unless styled, which nobody notices in dark grey text.
    return colourDistance(style.color, plain.color) > 80 || isNoticeable(paints.join(" "), element, range, mark);
  }

  const found = [];
  for (const [group, highlight] of CSS.highlights ?? []) {
    if (group === "onlooker-probe") continue;
    for (const bounds of highlight) {
      const range = new Range();
      try {
        range.setStart(bounds.startContainer, bounds.startOffset);
        range.setEnd(bounds.endContainer, bounds.endOffset);
      } catch {
        continue; // A static range whose text has since changed is not painted.
      }
      const element = elementOf(range.startContainer);
      const styleAs = (name) => getComputedStyle(element, `::highlight(${CSS.escape(name)})`);
      const visible = isRangeVisible(range) && standsOut(range, element, styleAs(group), styleAs("onlooker-unstyled"));
      found.push({ range, group, visible });
    }
  }

  const texts = [document.body?.innerText ?? ""];
  const marks = [];
  const visit = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.matches(marksSelector)) marks.push(element);
      if (element.shadowRoot) {
        texts.push(...[...element.shadowRoot.children].filter((each) => each.checkVisibility()).map((each) => each.innerText));
        visit(element.shadowRoot);
      }
    }
  };
  visit(document);

  let last;
  for (const mark of marks) {
    const range = new Range();
    range.selectNodeContents(mark);
    const group = [...mark.classList, ...Object.values(mark.dataset)].join(" ") || "mark";
    const around = getComputedStyle(elementOf(mark.parentNode));
    const visible = isRangeVisible(range) && standsOut(range, mark, getComputedStyle(mark), around, mark);
    // A passage that runs across a link or emphasis takes several marks.
    if (last?.group === group && last.visible === visible && last.root === mark.getRootNode()) {
      const between = new Range();
      between.setStart(last.range.endContainer, last.range.endOffset);
      between.setEndBefore(mark);
      const blockOf = (node) => (getComputedStyle(node).display === "inline" ? blockOf(elementOf(node.parentNode)) : node);
      if (!String(between) && !last.range.intersectsNode(mark) && blockOf(mark) === blockOf(last.range.endContainer)) {
        last.range.setEnd(range.endContainer, range.endOffset);
        continue;
      }
    }
    found.push((last = { range, group, visible, root: mark.getRootNode() }));
  }

  function adjacentText(container, offset, step) {
    const CONTEXT = 500;
    const forwards = step === "nextNode";
    const walker = document.createTreeWalker(container.getRootNode(), NodeFilter.SHOW_TEXT);
    walker.currentNode = container;
    let text = "";
    if (container instanceof Text) text = forwards ? container.data.slice(offset) : container.data.slice(0, offset);
    else if (forwards) while (walker.currentNode.lastChild) walker.currentNode = walker.currentNode.lastChild;
    while (text.length < CONTEXT && walker[step]()) {
      text = forwards ? text + walker.currentNode.data : walker.currentNode.data + text;
    }
    return forwards ? text.slice(0, CONTEXT) : text.slice(-CONTEXT);
  }

  const passages = found.map(({ range, group, visible }) => ({
    text: String(range),
    group,
    visible,
    before: adjacentText(range.startContainer, range.startOffset, "previousNode"),
    after: adjacentText(range.endContainer, range.endOffset, "nextNode"),
  }));
  return { text: texts.join("\n"), passages: passages.filter(({ text }) => text.trim()), inDoubt: doubts.size > 0 };
}
