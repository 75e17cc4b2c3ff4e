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
  const nodes = new WeakMap();
  const restyled = new WeakSet();
  const observer = new MutationObserver(note);
  let count = 0;
  let tree = null;

  function note(changes) {
    for (const { target, attributeName } of changes) {
      if (attributeName && attributeName !== "style") restyled.add(target);
      for (let each = target; each; each = each.assignedSlot ?? each.parentNode ?? each.host) {
        const node = nodes.get(each);
        if (node?.element === each) node.isStale = true;
      }
    }
    if (changes.length) onChange();
  }

  // The part of visibility.js that needs no geometry. What is fading in counts as shown.
  function isHidden(element, style) {
    if (style.display === "none" || (style.opacity < 0.05 && !element.getAnimations().length)) return true;
    return /absolute|fixed/.test(style.position) && (element.offsetWidth <= 1 || element.offsetLeft < -999 ||
      style.clip === "rect(0px, 0px, 0px, 0px)") && style.position + style.overflow !== "fixedvisible";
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

  function childrenOf(element) {
    if (element.shadowRoot) return element.shadowRoot.childNodes;
    if (element.localName === "slot" && element.assignedNodes().length) return element.assignedNodes();
    if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    return element.childNodes;
  }

  // `before` is the node that was in its place. With `afresh`, a style may have changed all that is in it.
  function read(element, before, around, afresh) {
    const own = nodes.get(element);
    if (!afresh) {
      if (own?.element === element && !own.isStale) return own;
      if (!own && before && !before.isStale && !before.hasShadow && before.element.isEqualNode(element)) {
        nodes.set(element, Object.assign(before, { element }));
        return before;
      }
    }
    before = own ?? before;
    const look = lookOf(element, around);
    if (!look) return null;
    afresh = restyled.delete(element) || afresh || (own && own.look.key !== look.key);
    if (element.shadowRoot) observer.observe(element.shadowRoot, CHANGES);
    const node = { element, look, children: [], tops: [], hasShadow: Boolean(element.shadowRoot), isStale: false };
    const blocks = [];
    for (const child of look.kind === "field" ? [] : childrenOf(element)) {
      const place = node.children.length;
      if (child.nodeType === Node.TEXT_NODE) {
        if (!look.shows || !child.data) continue;
        if (typeof node.children[place - 1] === "string") node.children[place - 1] += child.data;
        else node.children.push(child.data);
      } else if (child.nodeType === Node.ELEMENT_NODE) {
        const earlier = before?.children[place];
        const inner = read(child, earlier?.look ? earlier : null, look, afresh);
        if (!inner) continue;
        node.children.push(inner);
        node.hasShadow ||= inner.hasShadow;
        if (inner.look.isBlock && !look.inCode) blocks.push([place, child]);
      }
    }
    for (const [place, child] of blocks.filter((_, at) => !at || at >= blocks.length - MEASURED)) {
      node.tops.push(place, child.offsetTop - (child.offsetParent === element ? 0 : element.offsetTop) || 0);
    }
    node.width = blocks.length ? element.clientWidth : 0;
    nodes.set(element, identified(node, before));
    return node;
  }

  // A node that shows the same as the one before keeps its id.
  function identified(node, before) {
    const { look, children, tops, width } = node;
    const old = before?.children ?? [];
    let kept = 0;
    while (kept < children.length && (children[kept].id ?? children[kept]) === (old[kept]?.id ?? old[kept])) kept++;
    const isSame = before && kept === children.length && kept === old.length && before.look.key === look.key &&
      before.width === width && `${before.tops}` === `${tops}`;
    node.id = isSame ? before.id : ++count;
    if (isSame) return node;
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
      tree = (document.body && read(document.body, tree, {}, restyled.delete(document.documentElement))) ?? tree;
      return tree?.id;
    },
    stop: () => observer.disconnect(),
  };
}
