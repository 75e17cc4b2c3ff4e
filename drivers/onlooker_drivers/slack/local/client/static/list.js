// A virtual list, as in Slack: only the rows near what is on screen are in the page.
const MOUNTED = 40;
const STEP = 10;
const NEAR = 60;

export class MessageList {
  #html = new Map();
  #order = [];
  #first = 0;
  #following = true;
  #rows = new Map();
  #scroller;
  #list;

  constructor(scroller) {
    this.#scroller = scroller;
    this.#list = scroller.firstElementChild;
    scroller.addEventListener("scroll", () => this.#scrolled());
    new ResizeObserver(() => this.#follow()).observe(scroller);
  }

  reset(rows) {
    this.#html.clear();
    this.#rows.clear();
    this.#list.replaceChildren();
    this.#following = true;
    this.update(rows);
  }

  update(rows) {
    for (const { ts, html } of rows) {
      const row = this.#rows.get(ts);
      if (row && html && html !== this.#html.get(ts)) row.innerHTML = html;
      if (html) this.#html.set(ts, html);
      else this.#html.delete(ts);
    }
    this.#order = [...this.#html.keys()].sort();
    this.#mount(this.#following ? Infinity : this.#first);
    this.#follow();
  }

  showNewest() {
    this.#following = true;
    this.update([]);
  }

  #mount(first) {
    this.#first = Math.max(0, Math.min(first, this.#order.length - MOUNTED));
    const wanted = this.#order.slice(this.#first, this.#first + MOUNTED);
    for (const [ts, row] of this.#rows) {
      if (!wanted.includes(ts)) {
        row.remove();
        this.#rows.delete(ts);
      }
    }
    wanted.forEach((ts, index) => {
      if (this.#rows.has(ts)) return;
      const row = document.createElement("div");
      Object.assign(row, { role: "listitem", tabIndex: 0 });
      Object.assign(row.dataset, { qa: "virtual-list-item", itemKey: ts });
      row.innerHTML = this.#html.get(ts);
      this.#rows.set(ts, row);
      this.#list.insertBefore(row, this.#list.children[index] ?? null);
    });
  }

  #follow() {
    if (this.#following) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const atBottom = scrollHeight - scrollTop - clientHeight < NEAR;
    const hasNewer = this.#first + MOUNTED < this.#order.length;
    this.#following = atBottom && !hasNewer;
    if (scrollTop < NEAR && this.#first > 0) this.#shift(-STEP, this.#list.firstElementChild);
    else if (atBottom && hasNewer) this.#shift(STEP, this.#list.lastElementChild);
  }

  #shift(rows, anchor) {
    const before = anchor.getBoundingClientRect().top;
    this.#mount(this.#first + rows);
    this.#scroller.scrollTop += anchor.getBoundingClientRect().top - before;
  }
}
