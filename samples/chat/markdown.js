// Draws Markdown as it streams. It holds text back until its meaning is certain, and then only ever adds to the page.
// So no marker flashes, nothing is drawn twice, and a reader's selection stays.

const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;
const UNDECIDED_START = /^[\s#>*+\-_`~\d.)]*$|^\s*(```|~~~|\|)/;
const BLOCK_MARKER = /^( *)(?:(#{1,6}) +|([-*+]|\d+[.)]) +|(>) ?)?/;
// Each: how it may begin, the whole of it, and what to draw for it.
const SPANS = [
  [/^\\$/, /^\\([!-/:-@[-`{-~])/, (found) => found[1]],
  [/^`/, /^(`+)(?!`)(.*?[^`])\1(?=[^`])/s, (found) => element("code", found[2].replace(/^ (.*) $/, "$1"))],
  [/^\*{1,3}($|[^\s*])/, emphasisPattern("\\*", "[^*]"), emphasis],
  [/^_{1,3}($|[^\s_])/, emphasisPattern("_", "[^_\\p{L}\\p{N}]"), emphasis],
  [/^~(~(\S|$)|$)/, /^~~(\S.*?)~~/, (found) => element("del", ...spans(found[1]))],
  [/^!$|^!?\[[^\]]*(\](\(|$)|$)/, /^!?\[([^\]]*)\]\(((?:[^\s()]|\([^\s()]*\))+)(?: "[^"]*")?\)/, link],
  [/^<(h|ht|htt|https?(:\S*)?)?$/, /^<((https?:[^\s>]+))>/, link],
];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// It may hold code and other emphasis. The character after it shows that its closing marks are all there.
function emphasisPattern(mark, after) {
  const inner = `\`[^\`]*\`|(?<=\\s)(?<marks>${mark}{1,2})[^\\s${mark}][^${mark}]*\\k<marks>`;
  const plain = `[^\`${mark}]|(?<=\\s)${mark}(?=\\s)|(?<=\\w)${mark}(?=\\w)`;
  return new RegExp(`^(${mark}{1,3})(?![\\s${mark}])((?:${inner}|${plain})+?)(?<!\\s)\\1(?=${after})`, "u");
}

function emphasis([, marks, text]) {
  const inner = marks.length === 3 ? [element("em", ...spans(text))] : spans(text);
  return element(marks.length === 1 ? "em" : "strong", ...inner);
}

function link([, text, href]) {
  const made = element("a", ...(text === href ? [text] : spans(text)));
  return /^(https?|mailto):/.test(href) ? Object.assign(made, { href, target: "_blank" }) : made;
}

// What is certain of a part of a line, and the rest of it. `before` is the character that precedes it.
function readSpans(text, isWhole, before = "") {
  const nodes = [];
  while (text) {
    const inWord = text[0] === "_" && /[\p{L}\p{N}]/u.test(before);
    const [, whole, draw] = SPANS.find(([, pattern]) => pattern.test(isWhole ? `${text} ` : text)) ?? [];
    const found = !inWord && whole?.exec(isWhole ? `${text} ` : text);
    if (!found && !inWord && !isWhole && SPANS.some(([start]) => start.test(text))) break;
    const [taken] = found || /^([*_`])\1*|^.[^\\`*_~![<]*/s.exec(text);
    nodes.push(found ? draw(found) : taken);
    // More underscores may follow in the same word.
    [before, text] = [inWord ? before : taken.at(-1), text.slice(taken.length)];
  }
  return { nodes, rest: text, before };
}

function spans(text) {
  return readSpans(text, true).nodes;
}

function add(parent, node) {
  if (typeof node === "string" && parent.lastChild instanceof Text) parent.lastChild.appendData(node);
  else parent.append(node);
}

export class MarkdownView {
  #root;
  #waiting = ""; // The part of the current line that is not drawn yet.
  #before = "";
  #line = null; // Where the current line goes, once its kind is known.
  #block = null; // The paragraph, item, quote or table that the next line may continue.
  #lists = [];
  #fence = null;

  constructor(root) {
    this.#root = root;
  }

  write(text) {
    const lines = (this.#waiting + text.replaceAll("\r", "")).split("\n");
    const last = lines.pop();
    for (const line of lines) this.#draw(line, true);
    const half = /[\ud800-\udbff]?$/.exec(last)[0];
    this.#waiting = this.#draw(last.slice(0, last.length - half.length), false) + half;
  }

  // What an answer that broke off had only begun is left out.
  end(isComplete) {
    if (isComplete && this.#waiting) this.write("\n");
  }

  // Returns what has to wait.
  #draw(text, isWhole) {
    if (!this.#line) {
      if (!isWhole && (this.#fence ? /^\s*(`*|~*)\s*$/ : UNDECIDED_START).test(text)) return text;
      text = this.#fence ? this.#startCodeLine(text) : this.#startLine(text);
      this.#before = "";
    }
    if (!this.#line) return "";
    const read = this.#fence ? { nodes: [text], rest: "" } : readSpans(text, isWhole, this.#before);
    for (const node of read.nodes) add(this.#line, node);
    this.#before = read.before;
    if (isWhole) this.#line = null;
    return read.rest;
  }

  #startCodeLine(text) {
    const { marks, indent, code } = this.#fence;
    if (new RegExp(`^ {0,${indent + 3}}${marks}+\\s*$`).test(text)) return (this.#fence = null);
    if (code.lastChild) add(code, "\n");
    this.#line = code;
    return text.replace(new RegExp(`^ {0,${indent}}`), "");
  }

  #startLine(text) {
    const [marker, { length: indent }, heading, bullet, quote] = BLOCK_MARKER.exec(text);
    const fence = FENCE.exec(text);
    const block = this.#block;
    this.#block = null;
    if (!text.trim()) return "";
    while (this.#lists.length && this.#lists.at(-1).indent >= indent + (bullet ? 1 : 0)) this.#lists.pop();
    const parent = this.#lists.at(-1)?.list.lastChild ?? this.#root;
    if (fence) {
      this.#fence = { marks: fence[2], indent, code: parent.appendChild(element("pre", element("code"))).firstChild };
    } else if (/^\s*([-*_])( *\1){2,}\s*$/.test(text)) {
      parent.append(element("hr"));
    } else if (text.trimStart().startsWith("|")) {
      this.#block = block?.tagName === "TABLE" ? block : parent.appendChild(element("table"));
      this.#addRow(text.trim());
    } else if (heading) {
      this.#line = parent.appendChild(element(`h${heading.length}`));
    } else if (bullet) {
      this.#line = this.#block = this.#addItem(bullet, indent, parent);
    } else if (block && (quote ? block.tagName === "BLOCKQUOTE" : block.tagName !== "TABLE")) {
      block.append(element("br"));
      this.#line = this.#block = block;
    } else {
      this.#line = this.#block = parent.appendChild(element(quote ? "blockquote" : "p"));
    }
    return text.slice(marker.length);
  }

  #addRow(text) {
    if (/^[|:\s-]+$/.test(text)) return;
    const cells = text.replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
    const tag = this.#block.lastChild ? "td" : "th";
    this.#block.append(element("tr", ...cells.map((cell) => element(tag, ...spans(cell.trim())))));
  }

  #addItem(bullet, indent, parent) {
    const tag = bullet.length > 1 ? "OL" : "UL";
    const beside = this.#lists.at(-1)?.indent === indent ? this.#lists.pop().list : null;
    const list = beside?.tagName === tag ? beside : (beside?.parentNode ?? parent).appendChild(element(tag));
    if (tag === "OL" && !list.lastChild) list.start = parseInt(bullet);
    this.#lists.push({ list, indent });
    return list.appendChild(element("li"));
  }
}
