// Injected on every check; the listener is added only the first time.
if (!globalThis.weakSpotsListening) {
  globalThis.weakSpotsListening = true;
  const SHORTEST_ARTICLE = 60; // words

  function extract() {
    // Readability takes apart the document that it is given.
    const article = new Readability(document.cloneNode(true)).parse();
    const text = article?.textContent.replace(/\s+/g, " ").trim() ?? "";
    return text.split(" ").length < SHORTEST_ARTICLE ? null : { title: article.title, text };
  }

  // A quote may run across links and emphasis, so it is sought in all of the page's text at once.
  function rangeOf(quote) {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const pieces = [];
    let text = "";
    while (walker.nextNode()) {
      pieces.push({ node: walker.currentNode, start: text.length });
      text += walker.currentNode.data;
    }
    const found = new RegExp(quote.split(" ").map(RegExp.escape).join("\\s+")).exec(text);
    if (!found) return [];
    const end = found.index + found[0].length;
    const first = pieces.findLast(({ start }) => start <= found.index);
    const last = pieces.findLast(({ start }) => start < end);
    const range = new Range();
    range.setStart(first.node, found.index - first.start);
    range.setEnd(last.node, end - last.start);
    return [range];
  }

  function highlight(findings) {
    for (const severity of ["minor", "significant", "critical"]) {
      const ranges = findings.filter((each) => each.severity === severity).flatMap(({ quote }) => rangeOf(quote));
      CSS.highlights.set(`weak-spots-${severity}`, new Highlight(...ranges));
    }
  }

  chrome.runtime.onMessage.addListener(({ action, findings }, _sender, respond) => {
    respond(action === "extract" ? extract() : highlight(findings));
  });
}
