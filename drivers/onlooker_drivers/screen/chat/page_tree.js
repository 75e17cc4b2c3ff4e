// Keeps a tree of what a document shows. Reading it again costs only what has changed, even if the page has
// replaced all of its elements. Each new node is passed to `report`, with only its difference from the one before.
(report, onChange) => {
  const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };
  const UNREAD = new Set(["script", "style", "template", "noscript", "svg", "canvas", "video", "iframe", "select", "img"]);
  const KINDS = {
    p: "paragraph", blockquote: "quote", ul: "list", ol: "list", li: "item", table: "table", tr: "row", td: "cell",
    th: "cell", br: "break", button: "button", nav: "side", aside: "side", textarea: "field", input: "field",
    h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  };
  const ROLES = { button: "button", heading: "heading", navigation: "side", complementary: "side", textbox: "field" };
  const MEASURED = 4; // If anything above them changes its height, the last few blocks move.
  const [WATCHED, WATCHED_LENGTH] = [4, 20]; // Longer than a cursor or "Thinking…", which may blink.
  const SEEN = { checkOpacity: true, checkVisibilityCSS: true };
  const NOTHING = { look: { kind: "box", key: "nothing" }, children: [], tops: [], width: 0, isStale: true };
  const newest = new Map(); // The elements whose text changed last, and whether each shows. Null until it has shown.
  const nodes = new WeakMap();
  const restyled = new WeakSet();
  const observer = new MutationObserver(note);
  let count = 0;
  let tree = null;
  let vanished = [];
  let isBlank = false;

  function note(changes) {
    let last = null;
    for (let at = 0; at < changes.length; at++) {
      const { target, attributeName } = changes[at];
      // A host's own children show in its slots, which do not change themselves.
      if (attributeName ? attributeName !== "style" : target.shadowRoot) restyled.add(target);
      if (target === last) continue;
      for (let each = (last = target); each; each = each.assignedSlot ?? each.parentNode ?? each.host) {
        const node = nodes.get(each);
        if (node?.element !== each) continue;
        node.isStale = true;
        node.hasChanged ||= each === target;
      }
    }
    if (changes.length) onChange();
  }

  function watch(element) {
    if (newest.has(element)) return;
    newest.set(element, element.checkVisibility?.(SEEN) || null);
    for (const each of newest.keys()) if (!each.isConnected) newest.delete(each);
    if (newest.size > WATCHED) newest.delete(newest.keys().next().value);
  }

  // A style sheet, an animation or a neighbour's class can hide text without any change to it or its ancestors.
  function noteStyles() {
    newest.forEach((showed, element) => {
      if (!element.isConnected) return;
      const shows = element.checkVisibility?.(SEEN);
      if (shows === showed || (!shows && showed === null)) return;
      newest.set(element, shows);
      if (showed === null) return;
      vanished = shows ? vanished.filter((each) => each !== element) : [...vanished, element];
      restyled.add(document.documentElement);
      onChange();
    });
  }

  // Text that fades in for the first time counts as shown, and so does text that pulses for ever.
  function isFadingIn(element) {
    const animations = element.getAnimations();
    if (animations.some((each) => each.effect.getTiming().iterations === Infinity)) return true;
    return animations.length > 0 && !vanished.some((each) => newest.has(each) && element.contains(each));
  }

  // The part of visibility.js that needs no geometry.
  function isHidden(element, style) {
    if (style.display === "none" || (style.opacity < 0.05 && !isFadingIn(element))) return true;
    const { position } = style;
    if (position !== "absolute" && position !== "fixed") return false;
    const isCutOff = style.overflow !== "visible" && element.offsetWidth <= 1;
    return isCutOff || element.offsetLeft < -999 || style.clip === "rect(0px, 0px, 0px, 0px)";
  }

  function isCodeBlock(element, style, look) {
    if (element.localName === "pre") return !element.querySelector("code") && /mono|courier/i.test(style.fontFamily);
    if (element.localName !== "code") return false;
    return Boolean(element.closest("pre")) || (look.keepsLines && (look.isBlock || element.textContent.includes("\n")));
  }

  // Streamdown, for one, draws a link as a button, so as to ask before it leaves the page.
  function isLinkInText(button, style) {
    return Boolean(button.closest("p, li, td, th, h1, h2, h3, h4, h5, h6")) &&
      ("href" in button.dataset || style.textDecorationLine.includes("underline"));
  }

  // What the browser draws before an item of a numbered list.
  function numberOf(item, style) {
    const list = item.parentElement;
    if (list?.localName !== "ol") return "";
    if (style.listStyleType === "none" && !getComputedStyle(item, "::before").content.includes("counter")) return "";
    let number = list.start;
    for (let each = item; (each = each.previousElementSibling); ) number += each.localName === "li";
    return `${item.value || number}. `;
  }

  // Null if the element is hidden. `around` is its parent's look.
  function lookOf(element, around) {
    const name = element.localName;
    if (UNREAD.has(name)) return null;
    const style = getComputedStyle(element);
    if (isHidden(element, style)) return null;
    const { display } = style;
    const look = {
      name,
      isBlock: !/^(inline|contents|ruby|math)/.test(display) && !(around.isRow && /^(span|a|b|i|strong|em|code)$/.test(name)),
      isRow: /flex|grid/.test(display) && (around.inCode || name !== "div") && style.flexDirection === "row",
      shows: style.visibility === "visible",
      keepsLines: /^(pre|break-spaces)/.test(style.whiteSpace),
      inCode: around.inCode,
      kind: "",
      detail: "",
    };
    const kind = ROLES[element.getAttribute("role")] ?? (element.isContentEditable ? "field" : KINDS[name]);
    if (around.inCode && kind !== "button") {
      if (/line-?(number|no|num)\b|ln-numbers|gutter/i.test(element.className) && /^[\d\s]*$/.test(element.textContent)) return null;
      [look.kind, look.detail] = [name === "br" ? "break" : look.isBlock && !around.isRow ? "box" : "span", style.color];
    } else if (isCodeBlock(element, style, look)) {
      [look.kind, look.detail, look.inCode] = ["code_block", style.color, true];
    } else if (kind === "button" && isLinkInText(element, style)) {
      [look.kind, look.detail] = ["link", element.dataset.href ?? ""];
    } else if (kind) {
      look.kind = kind;
      if (kind === "item") look.detail = numberOf(element, style);
      if (kind === "button") look.detail = element.ariaLabel ?? element.title;
    } else if (name === "code" || name === "a") {
      [look.kind, look.detail] = name === "a" ? ["link", element.href] : ["code", ""];
    } else {
      look.kind = look.isBlock ? "box" : "span";
    }
    if (!look.inCode) {
      const isStruck = around.styles?.includes("s") || style.textDecorationLine.includes("line-through");
      look.styles = (style.fontWeight >= 600 ? "b" : "") + (style.fontStyle === "normal" ? "" : "i") + (isStruck ? "s" : "");
    }
    look.key = `${look.kind} ${look.detail} ${look.styles} ${look.shows} ${look.keepsLines}`;
    return look;
  }

  // Null where they are simply the element's own.
  function drawnChildren(element, look) {
    if (look.kind === "field") return [];
    if (element.shadowRoot) return element.shadowRoot.childNodes;
    if (look.name === "slot" && element.assignedNodes().length) return element.assignedNodes();
    return look.name === "details" && !element.open ? element.querySelectorAll(":scope > summary") : null;
  }

  // The node that still stands for an element, if there is one. `before` is the one that was in its place.
  function unchanged(element, before) {
    if (before && before.element === element) return before.isStale ? null : before;
    const own = nodes.get(element);
    if (own && own.element === element) return own.isStale ? null : own;
    if (!before || before.isStale || before.hasShadow || !before.element.isEqualNode(element)) return null;
    // An element that is still in the document keeps its node, and so goes on marking it as stale.
    const node = before.element.isConnected ? { ...before } : before;
    if (newest.has(before.element)) watch(element);
    node.element = element;
    nodes.set(element, node);
    return node;
  }

  const tagOf = (element) => `${element.localName} ${Array.from(element.attributes, (each) => `${each.name}=${each.value}`)}`;

  // With `afresh`, a style may have changed all that is in the element.
  function read(element, before, around, afresh) {
    const own = nodes.get(element)?.element === element ? nodes.get(element) : null;
    before = own ?? before;
    const look = own && !own.hasChanged && !afresh ? own.look : lookOf(element, around);
    if (!look) {
      if (own) {
        own.isStale = own.hasChanged = true;
        restyled.add(element);
      }
      // Its text may be replaced before it shows again.
      if (vanished.some((each) => element.contains(each))) newest.set(element, element.checkVisibility(SEEN));
      return null;
    }
    afresh = restyled.delete(element) || afresh || (Boolean(before) && before.look.key !== look.key) ||
      // Equal children may look different in a new parent.
      (Boolean(before) && !own && tagOf(before.element) !== tagOf(element));
    const hasShadow = Boolean(element.shadowRoot);
    if (hasShadow) observer.observe(element.shadowRoot, CHANGES);
    const children = [];
    const node = { id: 0, element, look, children, tops: [], width: 0, hasShadow, isStale: false, hasChanged: false };
    const [listed, old, blocks] = [drawnChildren(element, look), before ? before.children : [], []];
    for (let at = 0, child = listed ? listed[0] : element.firstChild; child; child = listed ? listed[++at] : child.nextSibling) {
      const place = children.length;
      const earlier = typeof old[place] === "object" ? old[place] : null;
      if ((earlier && earlier.element === child) || child.nodeType === 1) {
        const inner = (!afresh && unchanged(child, earlier)) || read(child, earlier, look, afresh);
        if (!inner) continue;
        children.push(inner);
        if (inner.hasShadow) node.hasShadow = true;
        if (inner.look.isBlock && !look.inCode) blocks.push(place);
      } else if (child.nodeType === 3 && look.shows) {
        const { data } = child;
        if (place && typeof children[place - 1] === "string") children[place - 1] += data;
        else if (data) children.push(data);
      }
    }
    if (blocks.length) {
      const origin = children[blocks[0]].element.offsetParent === element ? 0 : element.offsetTop;
      for (let at = 0; at < blocks.length; at = Math.max(at + 1, blocks.length - MEASURED)) {
        node.tops.push(blocks[at], children[blocks[at]].element.offsetTop - origin || 0);
      }
      node.width = element.clientWidth;
    }
    nodes.set(element, identified(node, before));
    return node;
  }

  // A node that shows the same as the one before keeps its id.
  function identified(node, before) {
    const { look, children, tops, width } = node;
    const old = before?.children ?? [];
    let kept = 0;
    const most = Math.min(children.length, old.length);
    while (kept < most && (children[kept] === old[kept] || (old[kept].id && old[kept].id === children[kept].id))) kept++;
    const isSame = before && kept === children.length && kept === old.length && before.look.key === look.key &&
      before.width === width && `${before.tops}` === `${tops}`;
    node.id = isSame ? before.id : ++count;
    if (isSame) return node;
    const hasText = look.kind === "code_block" || (!look.inCode && children.some((child) => child.length >= WATCHED_LENGTH));
    if (hasText) watch(node.element);
    const added = children.slice(kept).map((child) => child.id ?? child);
    const grows = typeof old[kept] === "string" && typeof added[0] === "string" && added[0].startsWith(old[kept]);
    if (grows) added[0] = added[0].slice(old[kept].length);
    report([node.id, look.kind, look.detail, look.styles ?? "", look.keepsLines, tops, width, before?.id, kept, grows, added]);
    return node;
  }

  observer.observe(document, CHANGES);
  return {
    read() {
      note(observer.takeRecords());
      const { body, documentElement: root } = document;
      if (!body) return tree?.id;
      const afresh = restyled.delete(root) || isBlank;
      if (afresh) isBlank = isHidden(root, getComputedStyle(root));
      const shown = !isBlank && ((!afresh && unchanged(body, tree)) || read(body, tree, {}, afresh));
      tree = shown || identified({ ...NOTHING, element: body }, tree);
      return tree.id;
    },
    noteStyles,
    stop: () => observer.disconnect(),
  };
}
