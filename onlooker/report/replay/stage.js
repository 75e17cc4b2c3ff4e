// Shows a recording's HTML. Drivers escape all that a product wrote. Even so, only markup that can neither run,
// fetch nor navigate is let in, and the page's Content-Security-Policy forbids the first two once more.

const ALLOWED_ELEMENTS = new Set(
  `a b blockquote br button code del div em h1 h2 h3 h4 h5 h6 hr i input label li mark ol option p pre s select span
  strong sub sup table tbody td textarea th thead time tr u ul`.split(/\s+/),
);
const ALLOWED_ATTRIBUTE = /^(class|style|title|role|type|value|start|checked|selected|placeholder|data-.*|aria-label)$/;
const OWN_STYLE = `.part { display: contents }
  button, input, select, textarea, label { pointer-events: none }
  ::highlight(words) { background: #c01343; color: #fff }`;

function harmless(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const node of template.content.querySelectorAll("*")) {
    if (!ALLOWED_ELEMENTS.has(node.localName)) {
      node.remove();
      continue;
    }
    if (node.hasAttribute("href")) node.title = node.getAttribute("href");
    for (const name of node.getAttributeNames()) if (!ALLOWED_ATTRIBUTE.test(name)) node.removeAttribute(name);
    if (node.matches("button, input, select, textarea")) node.tabIndex = -1;
  }
  return template.content;
}

class Stage {
  #shown = [];

  constructor(host) {
    this.host = host;
    this.root = host.attachShadow({ mode: "open" });
  }

  load(recording, style) {
    this.recording = recording;
    this.#shown = recording.parts.map(() => ({ version: -1, holder: element("div", "part") }));
    this.root.replaceChildren(element("style", "", style + OWN_STYLE), element("body", "", ...this.#shown.map((each) => each.holder)));
  }

  show(moment, broken) {
    let changed = false;
    this.recording.parts.forEach((part, number) => {
      const shown = this.#shown[number];
      const version = part.versionAt(moment);
      if (version === shown.version) return;
      shown.version = version;
      shown.holder.replaceChildren(harmless(part.html(version)));
      changed = true;
    });
    if (!changed) return;
    const holdersOf = ({ edits = [] }) => edits.map(([number]) => this.#shown[number].holder);
    const wordsOf = (each) => holdersOf(each).flatMap((holder) => (each.words ?? []).flatMap((words) => placesOf(words, holder)));
    const places = broken.flatMap(wordsOf);
    CSS.highlights?.set("words", new Highlight(...places));
    const mark = places[0] ?? broken.flatMap(holdersOf).map((holder) => holder.querySelector(".flaw")).findLast(Boolean);
    this.#scrollTo(mark, holdersOf(moment).map((holder) => holder.lastElementChild).find(Boolean));
  }

  /** As a chat does, the view follows the newest words. A marked flaw comes first. */
  #scrollTo(mark, newest) {
    const { host } = this;
    const view = host.getBoundingClientRect();
    if (mark) {
      const { top, bottom } = mark.getBoundingClientRect();
      if (top < view.top || bottom > view.bottom - 8) host.scrollTop += top - view.top - view.height / 3;
    } else if (newest) {
      host.scrollTop += newest.getBoundingClientRect().bottom - view.bottom + 40;
    } else {
      host.scrollTop = host.scrollHeight;
    }
  }
}

/** An element whose children are other elements or plain text. */
function element(name, classes = "", ...children) {
  const made = document.createElement(name);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}
