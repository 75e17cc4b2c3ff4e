// Reads one frame as a person would: the text that shows, and the things that can be used or named.
// It changes nothing in the document. The elements are kept aside, so that one of them can be picked next.
(naming) => {
  const { FIELDS, DIALOGS, childrenOf, roleOf, describe, valueOf, faceOf, sections } = naming;
  const kept = (window[Symbol.for("onlooker")] ??= { typed: new WeakMap() });
  const elements = (kept.elements = []);
  const things = [];
  const pieces = [];
  const sources = {}; // Pieces as written, where a style changes their case.
  const labels = [];
  const range = document.createRange();
  let previous = null;
  let modal = null;
  let pictures = 0;
  let busy = false;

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

  // An opaque sheet over the whole window, such as a loading screen that never left.
  const curtain = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find((element) => {
    const { position, backgroundColor } = getComputedStyle(element);
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const fills = left <= 0 && top <= 0 && right >= root.clientWidth - 1 && bottom >= innerHeight - 20;
    return fills && ["fixed", "absolute"].includes(position) && backgroundColor.startsWith("rgb(") && isSolid(element);
  });

  function isSolid(element) {
    return !element || (getComputedStyle(element).opacity === "1" && isSolid(element.parentElement));
  }

  function isBehindCurtain(element, box) {
    const stack = element.getRootNode().elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return stack.includes(curtain) && stack.indexOf(curtain) < stack.indexOf(element);
  }

  function write(text, style) {
    const cased = {
      uppercase: () => text.toUpperCase(),
      lowercase: () => text.toLowerCase(),
      capitalize: () => text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase()),
    }[style.textTransform]?.();
    if (cased) sources[pieces.length] = text;
    pieces.push(cased ?? text);
  }

  function readText(node, style, { clip, element, onCurtain }) {
    if (!node.data.trim()) {
      pieces.push(" ");
      return;
    }
    const inked = !isClear(style.webkitTextFillColor) || style.webkitTextStrokeWidth !== "0px" || isPainted(node);
    if (style.visibility !== "visible" || !inked) return;
    range.selectNodeContents(node);
    const boxes = [...range.getClientRects()];
    if (!boxes.some((box) => showsIn(clip, box))) return;
    if (curtain && !onCurtain && isBehindCurtain(element, boxes[0])) return;
    // Neighbours that only a margin keeps apart are two words.
    if (previous && boxes[0].left - previous.right > 2) pieces.push(" ");
    previous = boxes.at(-1);
    write(node.data, style);
  }

  function isPainted(node) {
    for (let element = node.parentElement; element; element = element.parentElement) {
      if (getComputedStyle(element).backgroundClip === "text") return true;
    }
    return false;
  }

  function readGenerated(element, side) {
    const style = getComputedStyle(element, side);
    const text = /^"(.+)"$/.exec(style.content)?.[1];
    if (text && style.display !== "none" && style.visibility === "visible" && style.opacity !== "0") {
      write(` ${text.replace(/\p{Co}/gu, "")} `, style);
    }
  }

  // What the scenario itself typed proves nothing about the product, so it is not counted as text on screen.
  const holdsWhatWasTyped = (element) => kept.typed.has(element) && kept.typed.get(element) === valueOf(element);

  function readField(element, style) {
    if (["checkbox", "radio", "file", "range", "color"].includes(element.type) || style.opacity < 0.05) return;
    const value = element.type === "password" || holdsWhatWasTyped(element) ? "" : valueOf(element);
    write(`\n${valueOf(element) ? value : (element.placeholder ?? "")}\n`, style);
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

  function visit(element, around) {
    const style = getComputedStyle(element);
    if (isHidden(element, style)) return;
    const box = element.getBoundingClientRect();
    const clip = { fixed: VIEWPORT, absolute: around.positionedClip }[style.position] ?? around.clip;
    const shows = style.visibility === "visible" && showsIn(clip, box);
    const inside = { ...around, clip: clipInside(element, style, box, clip), inert: around.inert || element.inert };
    Object.assign(inside, { element, onCurtain: around.onCurtain || element === curtain });
    if (style.position !== "static" || style.transform !== "none") inside.positionedClip = inside.clip;
    const breaks = element.localName === "br" || !/^(inline|contents|ruby)/.test(style.display);
    if (breaks) pieces.push("\n");

    const children = style.contentVisibility === "hidden" ? [] : [...childrenOf(element)];
    const hasWords = children.some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
    const isNamed = element.matches("[data-testid], [aria-label], [title]");
    const isDialog = !around.inDialog && naming.looksLikeDialog(element, style);
    const role = roleOf(element) ??
      (isDialog ? "dialog" : isNamed ? "named" : sections.has(element) ? "section" : hasWords ? "text" : null);
    inside.inDialog ||= role?.endsWith("dialog");
    inside.floats ||= style.position === "fixed";
    inside.notice ||= role === "alert" || (inside.floats && naming.looksLikeToast(element));
    const { inert, notice } = inside;
    const thing = role && { ...describe(element, role), parent: around.parent, inert, notice, start: pieces.length };
    if (thing) {
      inside.parent = things.push(thing) - 1;
      elements.push(faceOf(element));
    }

    if (shows) {
      pictures += element.matches("img, svg, canvas, video");
      busy ||= element.matches("[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])");
      if (thing && element.matches("dialog:modal, [aria-modal=true]")) modal = inside.parent;
      if (element.localName === "label" && element.control) labels.push([element, around.parent]);
      if (FIELDS.includes(element.localName)) readField(element, style);
      if (role === "frame") pieces.push("");
      readGenerated(element, "::before");
    }
    for (const child of holdsWhatWasTyped(element) ? [] : children) {
      if (child.nodeType === Node.TEXT_NODE) readText(child, style, inside);
      else if (child.nodeType === Node.ELEMENT_NODE) visit(child, inside);
    }
    if (shows) readGenerated(element, "::after");

    if (thing) {
      thing.end = pieces.length;
      thing.shows = (shows && role !== "text") || pieces.slice(thing.start).some((piece) => piece.trim());
    }
    if (breaks) pieces.push("\n");
  }

  if (root) {
    const leftmost = getComputedStyle(root).direction === "rtl" ? -Infinity : -scrollX;
    const clip = { ...EVERYWHERE, left: leftmost, top: -scrollY - (document.body?.scrollTop ?? 0) };
    const { overflowX, overflowY } = getComputedStyle(scroller);
    // A dialog stops the page from scrolling only for a while.
    const isLocked = [...document.querySelectorAll(DIALOGS)].some((dialog) => dialog.checkVisibility());
    if (/hidden|clip/.test(overflowX)) clip.right = innerWidth;
    if (/hidden|clip/.test(overflowY) && !isLocked) clip.bottom = innerHeight;
    visit(root, { clip, positionedClip: clip, parent: null, inert: false });
  }

  // A hidden tick box is used through its label.
  const shown = new Set(elements.filter((_, index) => things[index].shows));
  for (const [label, parent] of labels) {
    if (!shown.has(label.control) && ["checkbox", "radio"].includes(label.control.type)) {
      things.push({ ...describe(label.control, label.control.type), parent, start: 0, end: 0, shows: true });
      elements.push(label);
    }
  }

  const status = performance.getEntriesByType("navigation")[0]?.responseStatus;
  const trouble =
    location.protocol === "chrome-error:" ? "the page failed to load"
    : status >= 400 ? `the page failed to load, with status ${status}`
    : document.readyState === "loading" ? "the page is still loading"
    : null;
  return JSON.stringify({ pieces, sources, things, modal, pictures, busy, trouble });
}
