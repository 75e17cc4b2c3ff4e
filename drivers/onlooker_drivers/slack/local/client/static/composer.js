// The box in which a person types. As in Slack, a name is a mention only once it is picked from the menu.
export class Composer {
  people = [];
  #editor;
  #menu;
  #button;
  #send;

  constructor(box, send) {
    this.#editor = box.querySelector(".ql-editor");
    this.#menu = box.querySelector("[role=listbox]");
    this.#button = box.querySelector("button");
    this.#send = send;
    this.#editor.addEventListener("input", () => this.#changed());
    this.#editor.addEventListener("keydown", (event) => this.#pressed(event));
    this.#button.addEventListener("click", () => this.#submit());
    this.#menu.addEventListener("mousedown", (event) => event.preventDefault());
    this.#menu.addEventListener("click", (event) => this.#accept(event.target.closest("[role=option]")));
  }

  focus(placeholder) {
    this.#editor.ariaLabel = placeholder;
    this.#editor.focus();
  }

  #text() {
    const written = (node) => (node.nodeName === "TS-MENTION" ? `<@${node.dataset.id}>` : node.textContent || "\n");
    const nodes = [...this.#editor.childNodes].filter((node) => node.textContent || node.nodeName === "BR");
    return nodes.map(written).join("").replaceAll("\u00a0", " ").trim();
  }

  #submit() {
    const text = this.#text();
    if (!text || !this.#send(text)) return;
    this.#editor.replaceChildren();
    this.#changed();
  }

  // The "@name" that ends at the caret.
  #typedName() {
    const { focusNode, focusOffset } = getSelection();
    if (focusNode?.nodeType !== Node.TEXT_NODE || !this.#editor.contains(focusNode)) return null;
    const typed = /(?<!\S)@\S*$/.exec(focusNode.data.slice(0, focusOffset));
    if (!typed) return null;
    const range = new Range();
    range.setStart(focusNode, typed.index);
    range.setEnd(focusNode, focusOffset);
    return range;
  }

  #changed() {
    this.#button.classList.toggle("c-texty_input__button--disabled", !this.#text());
    const typed = this.#typedName()?.toString().slice(1).toLowerCase();
    const found = typed === undefined ? [] : this.people.filter(({ name }) => name.toLowerCase().includes(typed));
    const options = found.map(({ id, name }, index) => {
      const option = document.createElement("div");
      Object.assign(option, { role: "option", textContent: name, ariaSelected: index === 0 });
      option.dataset.id = id;
      return option;
    });
    this.#menu.replaceChildren(...options);
    this.#menu.hidden = !options.length;
  }

  #pressed(event) {
    if (event.isComposing) return;
    const sends = event.key === "Enter" && !event.shiftKey;
    const chosen = this.#menu.hidden ? null : this.#menu.querySelector("[aria-selected=true]");
    if (chosen && (sends || event.key === "Tab")) this.#accept(chosen);
    else if (chosen && event.key === "Escape") this.#menu.hidden = true;
    else if (chosen && event.key === "ArrowDown") this.#select(chosen, chosen.nextSibling);
    else if (chosen && event.key === "ArrowUp") this.#select(chosen, chosen.previousSibling);
    else if (sends) this.#submit();
    else return;
    event.preventDefault();
  }

  #select(current, next) {
    if (next) [current.ariaSelected, next.ariaSelected] = [false, true];
  }

  #accept(option) {
    const range = this.#typedName();
    if (!option || !range) return;
    const mention = document.createElement("ts-mention");
    Object.assign(mention, { contentEditable: "false", textContent: `@${option.textContent}` });
    mention.dataset.id = option.dataset.id;
    const space = new Text(" ");
    range.deleteContents();
    range.insertNode(space);
    range.insertNode(mention);
    getSelection().collapse(space, 1);
    this.#changed();
  }
}
