// Shows a pane for its screenshot, and returns its height. It scrolls to what is blamed, else to the newest words.
(html, tallest) => {
  const ABOVE = 110, BELOW = 70;

  // Each place where the words show. Spaces and case never count, and punctuation only if it can be found too.
  const placesOf = (words, root) => {
    for (const ignored of [/\s/gu, /[^\p{L}\p{N}]/gu]) {
      const plain = (text) => text.normalize("NFKD").toUpperCase().replace(ignored, "").replace(/[“”„]/g, '"').replace(/[‘’]/g, "'");
      const wanted = plain(words), origins = [], found = [];
      let shown = "";
      for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
        const node = walker.currentNode;
        let offset = 0;
        for (const character of node.data) {
          const kept = plain(character);
          shown += kept;
          for (let count = kept.length; count--; ) origins.push([node, offset, offset + character.length]);
          offset += character.length;
        }
      }
      for (let at = shown.indexOf(wanted); wanted && at >= 0; at = shown.indexOf(wanted, at + wanted.length)) {
        const first = origins[at], last = origins[at + wanted.length - 1], range = new Range();
        range.setStart(first[0], first[1]);
        range.setEnd(last[0], last[2]);
        found.push(range);
      }
      if (found.length) return found;
    }
    return [];
  };

  document.body.innerHTML = html;
  const pane = document.querySelector(".pane"), thread = pane.querySelector(".thread"), blamed = thread.querySelector(".broken");
  const places = blamed?.dataset.words ? placesOf(blamed.dataset.words, blamed.querySelector(".c-message_kit__blocks")) : [];
  CSS.highlights.set("offending", new Highlight(...places));
  const isScrolled = () => pane.classList.toggle("scrolled", thread.scrollHeight > thread.clientHeight);
  isScrolled();
  if (blamed) {
    const marks = [places, [...blamed.querySelectorAll(".flaw")], [blamed]].find((each) => each.length);
    const top = () => marks[0].getBoundingClientRect().top, height = marks.at(-1).getBoundingClientRect().bottom - top();
    // The picture grows until all the marks are in it.
    const lacking = height + ABOVE + BELOW - thread.clientHeight;
    if (lacking > 0) pane.style.maxHeight = `${Math.min(pane.offsetHeight + lacking, tallest)}px`;
    isScrolled();
    thread.scrollTop = top() - thread.getBoundingClientRect().top - Math.max(ABOVE, (thread.clientHeight - height) / 2);
  } else {
    thread.scrollTop = thread.scrollHeight;
  }
  return Math.ceil(document.body.getBoundingClientRect().height);
}
