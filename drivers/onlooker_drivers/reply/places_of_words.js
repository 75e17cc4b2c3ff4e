// Each place where the words show. Spaces and case never count, and punctuation only if it can be found too.
(words, root) => {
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
}
