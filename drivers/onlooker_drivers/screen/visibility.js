// The one rule for "visible", used for text, controls, highlights, outlines and frames.
// It caches layout, so call it anew for each reading of the page.
(paintWith) => {
  // The least difference from what is behind, of 255 in some channel, at which letters can be read and an area noticed.
  const [LEGIBLE, NOTICEABLE] = [20, 8];
  const FIELDS = ["input", "textarea", "select"];
  const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
  const WORD_START = /(?<=\s)\S|(?<=.)[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gsu;
  const range = document.createRange();
  const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  const VIEWPORT = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  const overlap = (a, b) => ({
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  });
  const showsIn = (clip, box) => {
    const part = overlap(clip, box);
    return part.right - part.left > 1 && part.bottom - part.top > 1;
  };
  const isClear = (colour) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);

  const root = document.documentElement;
  const rootClips = root && getComputedStyle(root).overflow !== "visible";
  // The body's overflow is handed to the window, unless the root has its own.
  const scroller = rootClips ? root : (document.body ?? root);

  function showsBackgroundThroughText(inner) {
    for (let element = inner; element; element = element.parentElement) {
      if (getComputedStyle(element).backgroundClip === "text") return true;
    }
    return false;
  }

  // What can be scrolled to counts as on screen; what is cut off does not.
  function clipInside(element, style, box, clip) {
    if (element === scroller || element === root) return clip;
    if (style.display === "inline" || style.display === "contents") return clip;
    if (style.overflowX === "visible" && style.overflowY === "visible") return clip;
    if (!showsIn(clip, box)) return overlap(clip, box);
    const limits = (overflow, from, to) => {
      const source = { visible: clip, auto: EVERYWHERE, scroll: EVERYWHERE }[overflow] ?? overlap(clip, box);
      return { [from]: source[from], [to]: source[to] };
    };
    return { ...limits(style.overflowX, "left", "right"), ...limits(style.overflowY, "top", "bottom") };
  }

  function isHidden(element, style) {
    // A drawn tick box or list usually has the real one lying over it, transparent.
    const transparent =
      style.opacity < 0.05 && !element.matches("input:is([type=checkbox], [type=radio], [role=combobox])");
    const cutAway = style.clip === "rect(0px, 0px, 0px, 0px)" || /^inset\((50|100)%\)/.test(style.clipPath);
    return style.display === "none" || transparent || cutAway;
  }

  // The child nodes that the browser draws, through open shadow roots and slots.
  function childrenOf(element) {
    if (element.shadowRoot) return element.shadowRoot.childNodes;
    if (element.localName === "slot" && element.assignedNodes().length) return element.assignedNodes();
    if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    return [...FIELDS, "iframe", "canvas", "video", "noscript"].includes(element.localName) ? [] : element.childNodes;
  }

  function pageLayout() {
    const leftmost = getComputedStyle(root).direction === "rtl" ? -Infinity : -scrollX;
    const clip = { ...EVERYWHERE, left: leftmost, top: -scrollY - (document.body?.scrollTop ?? 0) };
    const { overflowX, overflowY } = getComputedStyle(scroller);
    // A dialog stops the page from scrolling only for a while.
    const isLocked = [...document.querySelectorAll(DIALOGS)].some((dialog) => dialog.checkVisibility());
    if (/hidden|clip/.test(overflowX)) clip.right = innerWidth;
    if (/hidden|clip/.test(overflowY) && !isLocked) clip.bottom = innerHeight;
    return { innerClip: clip, positionedClip: clip };
  }

  // An element's style, whether its own box shows, and how it clips its content. Null if all of it is hidden.
  function layoutIn(parent, element) {
    const style = getComputedStyle(element);
    if (isHidden(element, style)) return null;
    const box = element.getBoundingClientRect();
    const clip = { fixed: VIEWPORT, absolute: parent.positionedClip }[style.position] ?? parent.innerClip;
    const innerClip = clipInside(element, style, box, clip);
    const isPositioned = style.position !== "static" || style.transform !== "none";
    return {
      element, style, parent, box, clip, innerClip,
      shows: style.visibility === "visible" && showsIn(clip, box),
      positionedClip: isPositioned ? innerClip : parent.positionedClip,
      children: new Set(style.contentVisibility === "hidden" ? [] : childrenOf(element)),
    };
  }

  function parentLayoutOf(node) {
    const host = node.parentNode instanceof ShadowRoot && node.parentNode.host;
    const parent = node.assignedSlot || host || node.parentElement;
    const layout = parent && layoutOf(parent);
    return layout && (host || layout.children.has(node)) ? layout : null;
  }

  const layouts = new Map();
  function layoutOf(element) {
    if (!layouts.has(element)) {
      const parent = element === root ? pageLayout() : parentLayoutOf(element);
      layouts.set(element, parent && layoutIn(parent, element));
    }
    return layouts.get(element);
  }

  const coveredTexts = [];
  const paint = paintWith({ layoutOf, overlap, VIEWPORT });

  // Text nodes and elements under something that styles cannot see into. They count as seen until pixel_probe.js has
  // looked, and again when their covers change.
  const kept = (window[Symbol.for("onlooker")] ??= { typed: new WeakMap() });
  const doubts = (kept.doubts = new Set());
  const decided = new Map();
  function isUnderCover(subject, layout, box, own) {
    const cover = paint.coverOf(layout, box, own);
    if (typeof cover === "boolean") return cover;
    if (!decided.has(subject)) {
      const verdict = kept.verdicts?.get(subject);
      if (!verdict) doubts.add(subject);
      decided.set(subject, Boolean(verdict?.isHidden) && (verdict.cover ??= cover) === cover);
    }
    return decided.get(subject);
  }

  // Whether letters in that style, in that box of an element's content, differ from what is behind them and lie open.
  function isLegible(layout, style, box, subject = layout.element) {
    if (isUnderCover(subject, layout, box)) return false;
    if (layout.element instanceof SVGElement || showsBackgroundThroughText(layout.element)) return true;
    const stroke = style.webkitTextStrokeWidth === "0px" ? "" : style.webkitTextStrokeColor;
    // Transparent letters with a blurred shadow are a way to hide words.
    const shadow = isClear(style.webkitTextFillColor) && !/ 0px(,|$)/.test(style.textShadow) ? "" : style.textShadow;
    return paint.standsOut(paint.coloursIn(`${style.webkitTextFillColor} ${stroke} ${shadow}`), LEGIBLE, layout, box);
  }

  // The boxes of a text node, or of a part of it, if a person can see any of them. Otherwise none.
  function textBoxes(node, start = 0, end = node.length) {
    const parent = parentLayoutOf(node);
    if (!parent || parent.style.visibility !== "visible") return [];
    range.setStart(node, start);
    range.setEnd(node, end);
    const boxes = [...range.getClientRects()];
    const isSeen = (box) => showsIn(parent.innerClip, box) && isLegible(parent, parent.style, overlap(parent.innerClip, box), node);
    if (boxes.some(isSeen)) return boxes;
    if (boxes.length && (decided.get(node) || paint.coverOf(parent, boxes[0]) === true)) coveredTexts.push(node.data);
    return [];
  }

  // People know a title that ends in "…" by its start.
  const endsInEllipsis = ({ style, parent }) =>
    style.display === "inline" ? endsInEllipsis(parent) : style.textOverflow === "ellipsis" && /nowrap|pre$/.test(style.whiteSpace);

  // The text of a node that has boxes, with a line break in place of words that are cut off or covered.
  function seenWords(node, boxes, start = 0, end = node.length) {
    const parent = parentLayoutOf(node);
    const text = node.data.slice(start, end);
    const isWhole = (box) => paint.holds(parent.innerClip, box) && !paint.isCrossed(parent, box);
    if (boxes.every(isWhole) || endsInEllipsis(parent)) return text;
    const isOpen = (box) => showsIn(parent.innerClip, box) && paint.coverOf(parent, overlap(parent.innerClip, box)) !== true;
    if (!boxes.some(isOpen)) {
      coveredTexts.push(text);
      return "\n";
    }
    // Halving keeps a long text cheap. A word of which a part shows is seen.
    const cuts = [...text.matchAll(WORD_START)];
    if (!cuts.length) return text;
    const middle = start + cuts[cuts.length >> 1].index;
    return [[start, middle], [middle, end]].map(([from, to]) => {
      range.setStart(node, from);
      range.setEnd(node, from + node.data.slice(from, to).trimEnd().length);
      return seenWords(node, [...range.getClientRects()], from, to);
    }).join("");
  }

  // Whether the colours in a style's value, painted on a range in that element, differ from what is behind.
  // The background of `painter` is what is being judged, and so is not behind.
  function isNoticeable(value, element, passage, painter) {
    const layout = layoutOf(element);
    const isOnIt = (box) => paint.standsOut(paint.coloursIn(value), NOTICEABLE, layout, box, painter);
    return Boolean(layout) && [...passage.getClientRects()].some((box) => box.width && isOnIt(box));
  }

  function isCovered(element) {
    const layout = layoutOf(element);
    const isInside = (other) => other && (other === layout || isInside(other.parent));
    return Boolean(layout) && isUnderCover(element, layout, layout.box, (other) => isInside(layoutOf(other)));
  }

  const colourDistance = (a, b) => paint.distance(paint.rgba(a), paint.rgba(b));

  function isRangeVisible(passage) {
    const { startContainer, startOffset, endContainer, endOffset } = passage;
    const walker = document.createTreeWalker(passage.commonAncestorContainer, NodeFilter.SHOW_TEXT);
    for (let node = (walker.currentNode = startContainer); node; node = walker.nextNode()) {
      if (!(node instanceof Text)) continue;
      if (passage.comparePoint(node, 0) > 0) break;
      const part = [node === startContainer ? startOffset : 0, node === endContainer ? endOffset : node.length];
      if (passage.intersectsNode(node) && textBoxes(node, ...part).length) return true;
    }
    return false;
  }

  const isVisible = (element) => Boolean(layoutOf(element)?.shows);

  return {
    FIELDS, DIALOGS, childrenOf, isClear, layoutOf, textBoxes, seenWords, isRangeVisible, isVisible,
    isLegible, isNoticeable, isCovered, colourDistance, coveredTexts, doubts,
  };
}
