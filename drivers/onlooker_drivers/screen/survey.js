// Reads one frame as a person would: the text that shows, and the things that can be used or named.
// It changes nothing in the document. The elements are kept aside, so that one of them can be picked next.
() => {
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

  const TAG_ROLES = {
    button: "button", summary: "button", select: "combobox", textarea: "textbox", dialog: "dialog", li: "listitem",
    tr: "row", img: "img", aside: "complementary", nav: "navigation", iframe: "frame", frame: "frame",
    section: "region", form: "region", fieldset: "region", article: "region", table: "region", details: "region",
    ul: "region", ol: "region", main: "region", header: "region", footer: "region",
    h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  };
  const INPUT_ROLES = {
    button: "button", submit: "button", reset: "button", image: "button", file: "button",
    checkbox: "checkbox", radio: "radio",
  };
  const FIELDS = ["input", "textarea", "select"];
  const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
  const TICK_BOXES = "input:is([type=checkbox], [type=radio]), [role=checkbox], [role=switch], [role=radio]";
  const ANY_FIELD = `${TICK_BOXES}, input:not([type=hidden]), textarea, select, [role=combobox], [role=textbox]`;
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
  const isEditor = (element) => element.isContentEditable && !element.parentElement?.isContentEditable;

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

  // Many pages draw a dialog without saying that it is one.
  const looksLikeDialog = (element, style) =>
    style.position === "fixed" && /modal|dialog/i.test(`${element.id} ${element.getAttribute("class")}`) &&
    element.innerText?.trim() && !element.querySelector(DIALOGS);

  function roleOf(element) {
    const stated = element.getAttribute("role")?.trim().split(" ")[0];
    if (stated && stated !== "presentation" && stated !== "none") return stated;
    if (element.localName === "input") return INPUT_ROLES[element.type] ?? "textbox";
    if (element.localName === "a" && element.hasAttribute("href")) return "link";
    return isEditor(element) ? "textbox" : TAG_ROLES[element.localName];
  }

  function childrenOf(element) {
    if (element.shadowRoot) return element.shadowRoot.childNodes;
    if (element.localName === "slot" && element.assignedNodes().length) return element.assignedNodes();
    if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    return [...FIELDS, "iframe", "canvas", "video", "noscript"].includes(element.localName) ? [] : element.childNodes;
  }

  // A label's words, without those of the field that it wraps.
  const wordsOf = (node) =>
    node.nodeType === Node.TEXT_NODE ? node.data
    : node.nodeType === Node.ELEMENT_NODE && node.localName !== "style" ? [...childrenOf(node)].map(wordsOf).join("")
    : "";

  // `element.labels` would search the whole document for each element.
  const labelsByRoot = new Map();
  function labelsIn(root) {
    if (!labelsByRoot.has(root)) {
      const byControl = new Map();
      for (const label of root.querySelectorAll("label")) {
        if (label.control) byControl.set(label.control, [...(byControl.get(label.control) ?? []), label]);
      }
      labelsByRoot.set(root, byControl);
    }
    return labelsByRoot.get(root);
  }

  function namesOf(element) {
    const root = element.getRootNode();
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const icon = element.matches("button, a, [role=button]") && element.querySelector("[alt], [aria-label], svg title");
    return [
      ids.map((id) => root.getElementById(id)).filter(Boolean).map(wordsOf).join(" "),
      element.getAttribute("aria-label"),
      ...(labelsIn(root).get(element) ?? []).map(wordsOf),
      ...["alt", "placeholder", "aria-placeholder", "data-placeholder", "title"].map((n) => element.getAttribute(n)),
      icon && (icon.getAttribute("alt") ?? icon.getAttribute("aria-label") ?? icon.textContent),
      element.matches("fieldset, table") && element.querySelector(":scope > :is(legend, caption)")?.textContent,
    ].filter((name) => name && name.trim());
  }

  // The words next to a field, unless another field comes first.
  function neighbourOf(field, way) {
    for (let from = field, depth = 0; from && depth < 3; from = from.parentElement, depth++) {
      for (let node = from[way], steps = 0; node && steps < 8; node = node[way], steps++) {
        if (node.matches?.(ANY_FIELD) || node.querySelector?.(ANY_FIELD)) return null;
        const text = (node.nodeType === Node.TEXT_NODE ? node.data : node.checkVisibility?.() && node.innerText) || "";
        if (!text.trim()) continue;
        range.selectNode(node);
        return { text: text.trim().split("\n")[0], box: range.getBoundingClientRect() };
      }
    }
    return null;
  }

  // A field's caption comes before it. A tick box's is the nearer one on its own line.
  function captionOf(field) {
    const before = neighbourOf(field, "previousSibling");
    if (!field.matches(TICK_BOXES)) return before?.text;
    const own = (field.checkVisibility() ? field : field.parentElement ?? field).getBoundingClientRect();
    const gap = ({ box }) => Math.max(box.left - own.right, own.left - box.right);
    const isLevel = (words) => words && words.box.top < own.bottom && own.top < words.box.bottom;
    const [left, right] = [before, neighbourOf(field, "nextSibling")].map((words) => isLevel(words) && words);
    return (left && right ? (gap(left) + 8 < gap(right) ? left : right) : left || right)?.text;
  }

  const firstWords = (node) =>
    node.nodeType === Node.TEXT_NODE ? node.data.trim()
    : node.nodeType === Node.ELEMENT_NODE ? [...childrenOf(node)].map(firstWords).find(Boolean)
    : "";

  // What a person might also call it: its words without a badge or hint, or a caption that is not tied to it.
  function nicknamesOf(element) {
    if (!element.matches(ANY_FIELD)) {
      return [[...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : "")).join("")];
    }
    const words = (labelsIn(element.getRootNode()).get(element) ?? []).map(firstWords).filter(Boolean);
    return words.length || element.matches("[aria-label], [aria-labelledby]") ? words : [captionOf(element)];
  }

  function valueOf(element) {
    if (element.localName === "select") return [...element.selectedOptions].map((option) => option.label).join(", ");
    if (FIELDS.includes(element.localName)) return element.value;
    return isEditor(element) ? element.innerText.trim() : null;
  }

  function describe(element, role) {
    const ticked = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
    return {
      role,
      names: role === "text" ? [] : namesOf(element),
      nicknames: nicknamesOf(element).filter((name) => name?.trim()),
      test_id: element.getAttribute("data-testid"),
      enabled: !element.matches(":disabled") && !element.closest("[aria-disabled=true]"),
      ticked: element.matches("input:is([type=checkbox], [type=radio])") ? element.checked : ticked && ticked === "true",
      value: valueOf(element),
      input: FIELDS.includes(element.localName) ? element.type : null,
      options: element.localName === "select" ? [...element.options].map((option) => option.label) : [],
      address: role === "link" ? element.getAttribute("href") : null,
    };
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
    if (["checkbox", "radio", "file", "range", "color"].includes(element.type)) return;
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
    // A drawn tick box usually has the real one lying over it, transparent.
    const transparent = style.opacity < 0.05 && !element.matches("input:is([type=checkbox], [type=radio])");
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
    const isDialog = !around.inDialog && looksLikeDialog(element, style);
    const role = roleOf(element) ?? (isDialog ? "dialog" : isNamed ? "named" : hasWords ? "text" : null);
    inside.inDialog ||= role?.endsWith("dialog");
    const thing = role && { ...describe(element, role), parent: around.parent, inert: inside.inert, start: pieces.length };
    if (thing) {
      inside.parent = things.push(thing) - 1;
      elements.push(element);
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
