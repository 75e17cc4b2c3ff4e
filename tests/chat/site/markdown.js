// Enough Markdown for the tests, as a list of blocks of HTML. While `streaming`, open markup is closed or held back.
function blocksOf(source, { streaming = false, colours = true, labels = false, anyFenceCloses = false } = {}) {
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const inline = (text) => escaped(text).replace(/`([^`]+)`/g, "<code>$1</code>").replace(/\*\*([^*]+)\*\*/g, "<b>$1</b>")
    .replace(/\[([^\]]+)\]\(([^)]+)\)/g, labels ? '<button data-href="$2">$1</button>' : '<a href="$2">$1</a>');
  const blocks = [];
  let [fence, language, lines] = ["", "", []];

  function endBlock(isLast) {
    let text = lines.join("\n");
    if (fence) {
      const coloured = (line) => (colours ? line.replace(/\b(def|if|return|jobs)\b/g, '<span style="color:#a0a">$1</span>') : line);
      const numbered = (line, at) => `<div><span class="line-number">${at + 1}</span>${coloured(escaped(line))}</div>`;
      const code = labels ? lines.map(numbered).join("") : coloured(escaped(text));
      blocks.push(`<pre>${labels ? `<div><span>${language}</span><button>Copy</button></div>` : ""}<code>${code}</code></pre>`);
    } else if (text) {
      if (streaming && isLast) for (const marker of ["**", "`"]) if (text.split(marker).length % 2 === 0) text += marker;
      if (streaming && isLast) text = text.replace(/\[([^\]]*)(\]\([^)]*|\])?$/, "$1");
      const rows = text.split("\n");
      const cells = (row) => row.slice(1, -1).split("|").map((cell) => `<td>${inline(cell)}</td>`).join("");
      blocks.push(
        text.startsWith("# ") ? `<h2>${inline(text.slice(2))}</h2>`
        : text.startsWith("- ") ? `<ul>${rows.map((row) => `<li>${inline(row.slice(2))}</li>`).join("")}</ul>`
        : /^\d+\. /.test(text) ? `<ol start="${parseInt(text)}">${rows.map((row) => `<li>${inline(row.replace(/^\S+ ?/, ""))}</li>`).join("")}</ol>`
        : text.startsWith("|") ? `<table>${rows.filter((row) => !row.includes("--")).map((row) => `<tr>${cells(row)}</tr>`).join("")}</table>`
        : `<p>${inline(text)}</p>`);
    }
    lines = [];
  }

  for (const line of (streaming ? source.replace(/[*`]+$/, "") : source).split("\n")) {
    const [, marker, info] = /^(`{3,})(\w*)$/.exec(line) ?? [];
    if (marker && (!fence || anyFenceCloses || (marker.length >= fence.length && !info))) {
      endBlock();
      [fence, language] = [fence ? "" : marker, info];
    } else if (line || fence) lines.push(line);
    else endBlock();
  }
  endBlock(true);
  return blocks;
}
