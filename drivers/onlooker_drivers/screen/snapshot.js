// Reads one frame: its visible text, and a description of each element that can be used or named.
// It changes nothing in the document. The elements are kept on `window`, so that an action can get one by its index.
({ FIELDS, layoutOf, textBoxes, seenWords, isLegible, isCovered, coveredTexts, doubts }, naming) => {
  const { roleOf, describe, valueOf, displayElementOf, sections } = naming;
  const kept = window[Symbol.for("onlooker")];
  const elements = (kept.elements = []);
  const descriptions = [];
  const pieces = [];
  const sources = {}; // Pieces as written, where a style changes their case.
  const labels = [];
  const FEW_WORDS = 8; // The most runs of text in a box for its controls to count as next to them.
  const lonelyControls = []; // Those around which no words have been found yet.
  let looseRuns = 0; // Runs of text outside controls.
  let previous = null;
  let modal = null;
  let pictures = 0;
  let busy = false;

  function write(text, style) {
    const cased = {
      uppercase: () => text.toUpperCase(),
      lowercase: () => text.toLowerCase(),
      capitalize: () => text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase()),
    }[style.textTransform]?.();
    if (cased) sources[pieces.length] = text;
    pieces.push(cased ?? text);
  }

  function readText(node, style, inControl) {
    if (!node.data.trim()) {
      pieces.push(" ");
      return;
    }
    const boxes = textBoxes(node);
    if (!boxes.length) return;
    // Neighbours that only a margin keeps apart are two words.
    if (previous && boxes[0].left - previous.right > 2) pieces.push(" ");
    previous = boxes.at(-1);
    looseRuns += !inControl;
    write(seenWords(node, boxes), style);
  }

  function readGenerated(element, side) {
    const style = getComputedStyle(element, side);
    const text = /^"(.+)"$/.exec(style.content)?.[1];
    if (text && style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && !isCovered(element)) {
      write(` ${text.replace(/\p{Co}/gu, "")} `, style);
    }
  }

  // What the scenario itself typed proves nothing about the product, so it is not counted as text on screen.
  const holdsWhatWasTyped = (element) => kept.typed.has(element) && kept.typed.get(element) === valueOf(element);

  function readField(element, style) {
    if (["checkbox", "radio", "file", "range", "color"].includes(element.type) || style.opacity < 0.05) return;
    const layout = layoutOf(element);
    if (valueOf(element) ? !isLegible(layout, style, layout.box) : isCovered(element)) return;
    const value = element.type === "password" || holdsWhatWasTyped(element) ? "" : valueOf(element);
    write(`\n${valueOf(element) ? value : (element.placeholder ?? "")}\n`, style);
  }

  function visit(element, around) {
    const layout = layoutOf(element);
    if (!layout) return;
    const { style, shows } = layout;
    const inside = { ...around, inert: around.inert || element.inert };
    const breaks = element.localName === "br" || !/^(inline|contents|ruby)/.test(style.display);
    if (breaks) pieces.push("\n");

    const children = [...layout.children];
    const hasWords = children.some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
    const isNamed = naming.isNamed(element);
    const isDialog = !around.inDialog && naming.looksLikeDialog(element, style);
    const role = roleOf(element) ??
      (isDialog ? "dialog" : isNamed ? "named" : sections.has(element) ? "section" : hasWords ? "text" : null);
    inside.inDialog ||= role?.endsWith("dialog");
    inside.inControl ||= naming.isControl(role);
    const before = { controls: lonelyControls.length, looseRuns, pieces: pieces.length, doubts: doubts.size };
    inside.floats ||= style.position === "fixed";
    inside.notice ||= role === "alert" || (inside.floats && naming.looksLikeToast(element));
    const { inert, notice } = inside;
    const description =
      role && { ...describe(element, role), parent: around.parent, inert, notice, start: pieces.length };
    if (description) {
      inside.parent = descriptions.push(description) - 1;
      elements.push(displayElementOf(element));
    }

    if (shows) {
      pictures += element.matches("img, svg, canvas, video");
      busy ||= element.matches("[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])");
      if (description && element.matches("dialog:modal, [aria-modal=true]")) modal = inside.parent;
      if (element.localName === "label" && element.control) labels.push([element, around.parent, descriptions.length - 0.5]);
      if (FIELDS.includes(element.localName)) readField(element, style);
      if (role === "frame") pieces.push("");
      if (role === "frame") description.in_webview = element.getRootNode().host?.localName === "webview";
      readGenerated(element, "::before");
    }
    for (const child of holdsWhatWasTyped(element) ? [] : children) {
      if (child.nodeType === Node.TEXT_NODE) readText(child, style, inside.inControl);
      else if (child.nodeType === Node.ELEMENT_NODE) visit(child, inside);
    }
    if (shows) readGenerated(element, "::after");

    const runs = looseRuns - before.looseRuns;
    for (const control of runs ? lonelyControls.splice(before.controls) : []) {
      if (runs <= FEW_WORDS) control.nearby = [before.pieces, pieces.length];
    }
    if (naming.isControl(role)) lonelyControls.push(description);

    if (description) {
      description.end = pieces.length;
      description.shows = (shows && role !== "text" && !(role === "frame" && isCovered(element))) || pieces.slice(description.start).some((piece) => piece.trim());
      if (doubts.size > before.doubts) description.doubtful = true;
    }
    if (breaks) pieces.push("\n");
  }

  if (document.documentElement) visit(document.documentElement, { parent: null, inert: false });

  // A hidden tick box is used through its label.
  const shown = new Set(elements.filter((_, index) => descriptions[index].shows));
  for (const [label, parent, rank] of labels) {
    if (!shown.has(label.control) && ["checkbox", "radio"].includes(label.control.type)) {
      descriptions.push({ ...describe(label.control, label.control.type), parent, rank, start: 0, end: 0, shows: true });
      elements.push(label);
    }
  }

  const willEnd = (animation) => animation.playState === "running" && animation.timeline === document.timeline &&
    animation.effect.getComputedTiming().endTime - animation.currentTime < 10_000;
  busy ||= document.getAnimations().some(willEnd);

  const status = performance.getEntriesByType("navigation")[0]?.responseStatus;
  const problem =
    location.protocol === "chrome-error:" ? "the page failed to load"
    : status >= 400 ? `the page failed to load, with status ${status}`
    : document.readyState === "loading" ? "the page is still loading"
    : null;
  const { selectors, badNames } = naming;
  const covered = coveredTexts.join(" ");
  return JSON.stringify({ pieces, sources, descriptions, modal, pictures, busy, problem, covered, selectors, badNames });
}
