// An element's role, names, value and state, for snapshot.js.
({ FIELDS, DIALOGS, childrenOf, isCovered }, selectors) => {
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
  const TICK_BOXES = "input:is([type=checkbox], [type=radio]), [role=checkbox], [role=switch], [role=radio]";
  const ANY_FIELD = `${TICK_BOXES}, input:not([type=hidden]), textarea, select, [role=combobox], [role=textbox]`;
  const NAMED_BY_CONTENT = /^(button|link|tab|option|treeitem|checkbox|radio|switch|menuitem.*)$/;
  const range = document.createRange();

  // Where tooltip libraries keep their text. Some move `title` there.
  const TOOLTIPS = [
    "data-tooltip", "data-tooltip-content", "data-tip", "data-title", "data-original-title",
    "data-bs-title", "data-bs-original-title", "data-tippy-content", "data-balloon", "mattooltip",
  ];
  const HINTED = ["data-testid", "aria-label", "title", ...TOOLTIPS].map((name) => `[${name}]`).join();

  function isSelector(text) {
    try {
      return document.createDocumentFragment().querySelector(text) === null;
    } catch {
      return false;
    }
  }
  const given = Object.keys(selectors).filter((name) => isSelector(selectors[name]));
  const badNames = Object.keys(selectors).filter((name) => !given.includes(name));
  const givenNamesOf = (element) => given.filter((name) => element.matches(selectors[name]));
  const isNamed = (element) => element.matches(HINTED) || givenNamesOf(element).length > 0;

  const isEditor = (element) => element.isContentEditable && !element.parentElement?.isContentEditable;

  // Many pages draw a dialog without saying that it is one.
  const looksLikeDialog = (element, style) =>
    style.position === "fixed" && /modal|dialog/i.test(`${element.id} ${element.getAttribute("class")}`) &&
    element.innerText?.trim() && !element.querySelector(DIALOGS);

  const looksLikeToast = (element) =>
    element.matches("[role=status], [aria-live]") ||
    /toast|snackbar|notice|notification/i.test(element.getAttribute("class"));

  // The outermost box that starts with a heading and holds no other, such as a card.
  const sections = new Set();
  const headings = [...document.querySelectorAll("h1, h2, h3, h4, h5, h6")];
  const headingsIn = new Map();
  for (let box of headings) while ((box = box.parentElement)) headingsIn.set(box, (headingsIn.get(box) ?? 0) + 1);
  for (const heading of headings) {
    const isHeaded = (box) => headingsIn.get(box) === 1 && firstWords(box) === firstWords(heading);
    let box = heading;
    while (box.parentElement !== document.body && isHeaded(box.parentElement)) box = box.parentElement;
    sections.add(box);
  }

  // A custom drop-down list may keep its focus in a transparent field, and show its choice in the box around that.
  function displayElementOf(element) {
    if (!element.matches("input[role=combobox]") || getComputedStyle(element).opacity >= 0.05) return element;
    const boxes = [element.parentElement, element.parentElement?.parentElement].filter(Boolean);
    return boxes.find((box) => box.innerText.trim()) ?? element;
  }

  function roleOf(element) {
    const stated = element.getAttribute("role")?.trim().split(" ")[0];
    if (stated && stated !== "presentation" && stated !== "none") return stated;
    if (element.localName === "input") return INPUT_ROLES[element.type] ?? "textbox";
    if (element.localName === "a" && element.hasAttribute("href")) return "link";
    if (element.localName === "svg" && element.querySelector(":scope > title")) return "img";
    return isEditor(element) ? "textbox" : TAG_ROLES[element.localName];
  }

  const labellersOf = (element, attribute = "aria-labelledby") =>
    (element.getAttribute(attribute)?.split(/\s+/) ?? [])
      .map((id) => element.getRootNode().getElementById(id)).filter(Boolean);

  // The text alternative of a node, as Accessible Name Computation 1.2 has it, but without a wrapped field's value.
  function alternativeOf(node, walk) {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : "";
    const style = getComputedStyle(node);
    const isHidden = style.display === "none" || style.visibility !== "visible" || node.ariaHidden === "true";
    if (node.matches("style, script, title, desc") || (isHidden && !walk.withHidden)) return "";
    if (node !== walk.from && FIELDS.includes(node.localName)) return "";
    const stated =
      (!walk.isReferenced && labelledByOf(node)) || node.getAttribute("aria-label")?.trim() || node.getAttribute("alt") ||
      (node instanceof SVGElement && node.querySelector(":scope > title")?.textContent);
    if (stated) return ` ${stated} `;
    const content = contentOf(node, walk);
    const words = content.trim() ? content : (node.getAttribute("title") ?? content);
    return style.display === "inline" && node.localName !== "br" ? words : ` ${words} `;
  }

  function contentOf(element, walk) {
    const generated = (side) => /"([^"]*)"$/.exec(getComputedStyle(element, side).content)?.[1].replace(/\p{Co}/gu, "") ?? "";
    const inner = [...childrenOf(element)].map((child) => alternativeOf(child, walk));
    return [generated("::before"), ...inner, generated("::after")].join("");
  }

  const wordsOf = (label) => alternativeOf(label, { from: label, isReferenced: true, withHidden: !label.checkVisibility() });
  const labelledByOf = (element) => labellersOf(element).map(wordsOf).join(" ").trim();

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
    const icon = element.matches("button, a, [role=button]") && element.querySelector("[alt], [aria-label], svg title");
    return [
      labelledByOf(element),
      element.getAttribute("aria-label"),
      ...(labelsIn(root).get(element) ?? []).map(wordsOf),
      ...["alt", "placeholder", "aria-placeholder", "data-placeholder", "title"].map((n) => element.getAttribute(n)),
      element instanceof SVGElement && element.querySelector(":scope > title")?.textContent,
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

  function firstWords(node) {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data.trim() : "";
    for (const child of childrenOf(node)) {
      const words = firstWords(child);
      if (words) return words;
    }
    return "";
  }

  // What a person might also call it: its words without a badge or hint, or a caption that is not tied to it.
  function fallbackNamesOf(element) {
    if (!element.matches(ANY_FIELD)) {
      return [[...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : "")).join("")];
    }
    const words = (labelsIn(element.getRootNode()).get(element) ?? []).map(firstWords).filter(Boolean);
    return words.length || element.matches("[aria-label], [aria-labelledby]") ? words : [captionOf(element)];
  }

  function valueOf(element) {
    if (element.localName === "select") return [...element.selectedOptions].map((option) => option.label).join(", ");
    if (displayElementOf(element) !== element) return element.value || displayElementOf(element).innerText.trim();
    if (FIELDS.includes(element.localName)) return element.value;
    return isEditor(element) ? element.innerText.trim() : null;
  }

  // A tooltip that a script draws, from an attribute of the element, its icon or its wrapper, or from its description.
  function tooltipsOf(element, role) {
    if (role === "text") return [];
    const wrapper = element.parentElement?.childElementCount === 1 && element.parentElement;
    const holders = [element, ...(isControl(role) ? [wrapper, element.firstElementChild] : [])]
      .filter((each) => each && each.matches(HINTED));
    const tips = holders.flatMap((holder) => ["title", ...TOOLTIPS].map((name) => holder.getAttribute(name)));
    return [...tips, ...labellersOf(element, "aria-describedby").filter((each) => each.role === "tooltip").map(wordsOf)];
  }

  function describe(element, role) {
    const given_names = givenNamesOf(element);
    const ticked = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
    return {
      role,
      names: role === "text" ? [] : namesOf(element),
      content_name: NAMED_BY_CONTENT.test(role) && !isCovered(element) ? contentOf(element, {}) : "",
      fallback_names: [...fallbackNamesOf(element), ...tooltipsOf(element, role)].filter((name) => name?.trim()),
      ...(given_names.length && { given_names, covered: isCovered(element) }),
      test_id: element.getAttribute("data-testid"),
      enabled: !element.matches(":disabled") && !element.closest("[aria-disabled=true]"),
      ticked: element.matches("input:is([type=checkbox], [type=radio])") ? element.checked : ticked && ticked === "true",
      value: valueOf(element),
      input: FIELDS.includes(element.localName) ? element.type : null,
      options: element.localName === "select" ? [...element.options].map((option) => option.label) : [],
      address: role === "link" ? element.getAttribute("href") : null,
    };
  }

  const isControl = (role) => NAMED_BY_CONTENT.test(role) || /^(textbox|searchbox|combobox|spinbutton|slider)$/.test(role);

  return {
    roleOf, describe, valueOf, displayElementOf, sections, looksLikeDialog, looksLikeToast,
    isNamed, isControl, selectors, badNames,
  };
}
