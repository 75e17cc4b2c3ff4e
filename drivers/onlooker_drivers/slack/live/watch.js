// Runs in Slack's client. Reports each change to a message or a dialog as Block Kit, holding exactly what is drawn.
(selectors) => {
  const TS = /^\d{10}\.\d{6}$/;
  const STYLES = { B: "bold", STRONG: "bold", I: "italic", EM: "italic", S: "strike", DEL: "strike", CODE: "code" };
  const LINE_BREAKING = /^(DIV|P|LI|LABEL|HR|SECTION)$/;
  const CONTROLS = `button, input, textarea, ${selectors.menu}`;
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const plain = (text) => ({ type: "plain_text", text: text.trim().replace(/[&<>]/g, (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[c]) });
  const rich = (...elements) => ({ type: "rich_text", elements });
  const isSkipped = (node) => node.matches(selectors.not_text) || node.matches(CONTROLS);

  function leaf(node) {
    const emoji = node.getAttribute(selectors.emoji_attribute);
    const user = node.getAttribute(selectors.user_mention_attribute);
    if (emoji) return { type: "emoji", name: emoji.slice(1, -1) };
    if (user) return { type: "user", user_id: user };
    if (node.matches(selectors.broadcast)) return { type: "broadcast", range: node.textContent.slice(1) };
    if (node.matches(selectors.channel_mention)) return { type: "channel", channel_id: node.dataset.channelId ?? node.dataset.id };
    if (node.matches("a[href]")) return { type: "link", url: node.getAttribute("href"), text: node.textContent };
    return null;
  }

  // Adds what a node draws within a line to `runs`.
  function inline(node, runs, style = {}) {
    if (node.nodeType === Node.TEXT_NODE) return void runs.push({ type: "text", text: node.data, style });
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const thing = leaf(node);
    if (thing) return void runs.push({ ...thing, style });
    if (isSkipped(node)) return;
    const startsLine = LINE_BREAKING.test(node.tagName) && runs.length && !runs.at(-1).text?.endsWith("\n");
    if (node.matches(selectors.line_break) || startsLine) runs.push({ type: "text", text: "\n" });
    const inner = STYLES[node.tagName] ? { ...style, [STYLES[node.tagName]]: true } : style;
    for (const child of node.childNodes) inline(child, runs, inner);
  }

  function section(node, type = "rich_text_section", only = () => true) {
    const elements = [];
    for (const child of [...node.childNodes].filter(only)) inline(child, elements);
    return { type, elements };
  }

  function* lists(list, indent = Number(list.dataset.indent ?? 0)) {
    const isList = (node) => /^[OU]L$/.test(node.nodeName);
    const style = list.tagName === "OL" ? "ordered" : "bullet";
    for (const [index, item] of [...list.children].entries()) {
      const elements = [section(item, "rich_text_section", (node) => !isList(node))];
      yield { type: "rich_text_list", style, indent, offset: (list.start ?? 1) - 1 + index, elements };
      for (const nested of [...item.children].filter(isList)) yield* lists(nested, indent + 1);
    }
  }

  function standalone(node) {
    if (node.matches("pre")) return rich({ ...section(node, "rich_text_preformatted"), language: node.dataset.language });
    if (node.matches("blockquote")) return rich(section(node, "rich_text_quote"));
    if (node.matches("ul, ol")) return rich(...lists(node));
    if (node.matches(selectors.heading)) return { type: "header", text: plain(node.textContent) };
    if (node.matches("table")) return { type: "table", rows: [...node.rows].map((row) => [...row.cells].map((cell) => rich(section(cell)))) };
    return null;
  }

  function blocksOf(body) {
    const blocks = [];
    let runs = [];
    const endParagraph = () => {
      if (runs.some((run) => run.type !== "text" || run.text.trim())) blocks.push(rich({ type: "rich_text_section", elements: runs }));
      runs = [];
    };
    const visit = (node) => {
      if (node.nodeType === Node.ELEMENT_NODE && !leaf(node) && isSkipped(node)) return;
      const block = node.nodeType === Node.ELEMENT_NODE && standalone(node);
      const holdsBlocks = node.querySelector?.(`pre, blockquote, ul, ol, table, ${selectors.heading}`);
      if (!block && !holdsBlocks && !LINE_BREAKING.test(node.nodeName)) return inline(node, runs);
      endParagraph();
      if (block) blocks.push(block);
      else node.childNodes.forEach(visit);
      endParagraph();
    };
    body.childNodes.forEach(visit);
    endParagraph();
    return blocks;
  }

  function controlsOf(body) {
    const option = (each) => ({ text: plain(each.textContent), value: each.value });
    const elements = all(body, "button, select").map((each) =>
      each.options
        ? { type: "static_select", options: [...each.options].filter(({ value }) => value).map(option) }
        : { type: "button", text: plain(each.textContent) },
    );
    return elements.length ? [{ type: "actions", elements }] : [];
  }

  function dialogOf(dialog) {
    const fields = all(dialog, `input, textarea, ${selectors.menu}`).map((field) => field.labels?.[0]?.textContent ?? field.ariaLabel);
    const labels = [...new Set(fields.filter(Boolean).map((label) => plain(label).text))];
    const title = dialog.querySelector(selectors.heading)?.textContent ?? dialog.ariaLabel ?? "";
    const isRepeat = (block) => (block.type === "header" && block.text.text === plain(title).text) || labels.includes(plain(block.elements?.[0].elements[0]?.text ?? "").text);
    const inputs = labels.map((text) => ({ type: "input", label: { type: "plain_text", text }, element: { type: "plain_text_input" } }));
    const buttons = all(dialog, "button").map((button) => button.textContent.trim()).filter(Boolean);
    return {
      title,
      blocks: [...blocksOf(dialog).filter((block) => !isRepeat(block)), ...inputs],
      submit: buttons.length > 1 ? buttons.at(-1) : "",
      errors: all(dialog, '[role="alert"]').map((error) => error.textContent).filter(Boolean),
    };
  }

  let drawn = new Map();
  let dialogWas = "null";

  function look() {
    const [before, rows] = [drawn, []];
    drawn = new Map();
    for (const message of all(document, selectors.message)) {
      const ts = message.getAttribute(selectors.message_ts_attribute);
      const body = message.querySelector(selectors.message_body);
      // A message that is still being sent has a made-up ts.
      if (!body || !TS.test(ts)) continue;
      const inThread = Boolean(message.closest(selectors.thread_pane));
      const key = `${ts} ${inThread}`;
      drawn.set(key, { ts, inThread, html: body.innerHTML });
      if (before.get(key)?.html === drawn.get(key).html) continue;
      const sender = message.querySelector(selectors.sender)?.getAttribute(selectors.sender_id_attribute) ?? null;
      rows.push({ ts, inThread, sender, text: body.textContent, blocks: blocksOf(body), controls: controlsOf(body) });
    }
    for (const [key, { ts, inThread }] of before) if (!drawn.has(key)) rows.push({ ts, inThread });
    const shown = all(document, selectors.dialog).findLast((each) => each.checkVisibility());
    const dialog = JSON.stringify(shown ? dialogOf(shown) : null);
    const signedOut = /sign-?in/.test(location.pathname) && !location.pathname.startsWith("/client/");
    const news = { at: Date.now() / 1000, rows, dialog: JSON.parse(dialog), signedOut: signedOut || all(document, selectors.signed_out).some((each) => !each.closest(selectors.dialog)) };
    if (rows.length || dialog !== dialogWas || news.signedOut) window.onlookerSaw(JSON.stringify(news));
    dialogWas = dialog;
  }

  if (window === top) {
    new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["open", "hidden", selectors.message_ts_attribute] });
  }
}
