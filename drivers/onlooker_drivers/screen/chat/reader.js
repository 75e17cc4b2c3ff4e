// What a reader may do while a reply arrives. Each function starts to watch what should then stay as it is.
// `words` are some of the reply's first words. A page may give each of them a text node of its own.
(() => {
  // Where the words last show: the first text node and an offset in it, then the same for their end.
  function findWords(words, root = document) {
    let [shown, inShadow] = ["", null];
    const starts = [];
    for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT); walker.nextNode(); ) {
      const node = walker.currentNode;
      if (node.shadowRoot) inShadow = findWords(words, node.shadowRoot) ?? inShadow;
      else if (node.data && node.parentElement?.checkVisibility() !== false) {
        starts.push([node, shown.length]);
        shown += node.data;
      }
    }
    const from = shown.lastIndexOf(words);
    if (inShadow || from < 0) return inShadow;
    const to = from + words.length;
    const [[first, before], [last, beforeLast]] = [from, to - 1].map((at) => starts.findLast(([, start]) => start <= at));
    return [first, from - before, last, to - beforeLast];
  }

  const findText = (words) => findWords(words)?.[0];

  function scrollerOf(node) {
    for (let each = node; each; each = each.assignedSlot ?? each.parentNode ?? each.host) {
      if (!(each instanceof Element) || each.scrollHeight <= each.clientHeight + 1) continue;
      if (each === document.scrollingElement || /auto|scroll/.test(getComputedStyle(each).overflowY)) return each;
    }
    return null;
  }

  return {
    // A point in the top window over the part that scrolls, and how far down that is scrolled. Null if nothing scrolls.
    scrolled(words) {
      const scroller = scrollerOf(findText(words));
      if (!scroller) return null;
      const box = scroller === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : scroller.getBoundingClientRect();
      const middle = (from, to, limit) => (Math.max(from, 0) + Math.min(to, limit)) / 2;
      let [x, y] = [middle(box.left, box.right, innerWidth), middle(box.top, box.bottom, innerHeight)];
      for (let view = window; view.frameElement; view = view.parent) {
        const frame = view.frameElement.getBoundingClientRect();
        [x, y] = [x + frame.left, y + frame.top];
      }
      // A reversed column counts from its bottom.
      const isReversed = getComputedStyle(scroller).flexDirection === "column-reverse";
      return { x, y, top: scroller.scrollTop + (isReversed ? scroller.scrollHeight - scroller.clientHeight : 0) };
    },

    watchView(words) {
      let [text, top] = [null, 0];
      const range = new Range();
      onlookerFrames.watch("view", () => {
        if (!text?.isConnected) text = findText(words);
        if (text) {
          range.selectNodeContents(text);
          top = Math.round(range.getBoundingClientRect().top);
        }
        return top;
      });
    },

    select(words) {
      const place = findWords(words);
      if (!place) return;
      getSelection().setBaseAndExtent(...place);
      onlookerFrames.watch("selection", () => getSelection().toString());
    },

    watchDraft() {
      const focused = (root = document) => (root.activeElement?.shadowRoot ? focused(root.activeElement.shadowRoot) : root.activeElement);
      let field = focused();
      if (!field?.matches("input, textarea") && !field?.isContentEditable) return;
      const [root, name] = [field.getRootNode(), field.isContentEditable ? "[contenteditable]" : field.localName];
      const place = [...root.querySelectorAll(name)].indexOf(field);
      onlookerFrames.watch("draft", () => {
        if (!field?.isConnected) field = root.querySelectorAll(name)[place];
        return (field?.value ?? field?.innerText ?? "").trim();
      });
    },
  };
})()
