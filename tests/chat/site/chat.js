// A chat that is sound unless its address names faults. The address can name oddities too: /?shadow&cursor
const has = (name) => new URLSearchParams(location.search).has(name);
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const nextFrame = () => new Promise(requestAnimationFrame);

function start() {
  const root = has("shadow") ? document.body.appendChild(document.createElement("div")).attachShadow({ mode: "open" }) : document.body;
  root.innerHTML = `<style>
      #log { height: 380px; max-width: 640px; overflow-y: auto; overflow-anchor: none }
      #field { width: 300px; border: 1px solid } .line-number { margin-right: 9px }
      #spoken { position: absolute; width: 1px; height: 1px; overflow: hidden }
      .fade { animation: fade .3s } @keyframes fade { from { opacity: 0 } }
      .unseen .reply { visibility: hidden } .busy + * .reply { display: none }
    </style>
    <div><input placeholder="Search chats"><div id="preview"></div></div>
    <main><div id="log"><p>Hello! Ask me anything.</p></div><div id="spoken" aria-live="polite"></div><div id="note"></div>
    ${has("editable") ? '<div id="field" contenteditable></div>' : '<textarea id="field"></textarea>'}
    ${has("enter") ? "" : `<button id="send">${has("icon") ? "➤" : "Send"}</button>`}<button id="stop" hidden>Stop</button></main>`;
  const [log, field, stop, note] = ["log", "field", "stop", "note"].map((id) => root.querySelector(`#${id}`));
  const value = has("editable") ? "innerText" : "value";
  root.querySelector("#send")?.addEventListener("click", ask);
  field.addEventListener("keydown", (event) => event.key === "Enter" && has("enter") && (event.preventDefault(), ask()));
  let follows = true;
  log.addEventListener("wheel", (event) => (follows = event.deltaY > 0));

  async function ask() {
    const question = field[value].trim();
    field[value] = note.textContent = "";
    if (has("forgets")) log.replaceChildren();
    log.insertAdjacentHTML("beforeend", '<div><b>You</b><p></p></div><div><div>A</div><div class="reply">Thinking…</div></div>');
    const turn = log.lastElementChild;
    turn.previousElementSibling.lastChild.textContent = question;
    if (has("slot")) turn.lastElementChild.attachShadow({ mode: "open" }).innerHTML = "<div><slot></slot></div>";
    let [text, shown, isCut, hasStruck, drawn] = ["", 0, true, false, []];

    function draw(source, options = {}) {
      const blocks = blocksOf(source, { streaming: !has("raw"), labels: has("labels"), anyFenceCloses: has("spills"), ...options });
      const reply = turn.lastElementChild;
      if (has("cursor") && options.streaming !== false) blocks.push(blocks.pop()?.replace(/<\/p>$/, "▌</p>") ?? "");
      if (has("fade")) blocks.forEach((block, at) => (blocks[at] = `<div class="fade">${block}</div>`));
      if (has("replace")) reply.outerHTML = `<div class="reply">${blocks.join("")}</div>`;
      else {
        let kept = 0;
        while (kept < blocks.length && blocks[kept] === drawn[kept]) kept++;
        while (reply.childNodes.length > kept) reply.lastChild.remove();
        reply.insertAdjacentHTML("beforeend", blocks.slice(kept).join(""));
      }
      drawn = blocks;
      if (has("tokens")) for (let node = reply.firstChild?.firstChild; node?.length > 5; ) node = node.splitText(5);
      if (follows || has("pulls")) log.scrollTop = log.scrollHeight;
    }

    // Each of these lasts for exactly one frame, and begins and ends in an animation callback.
    const faults = {
      stars: () => draw(`${text} **`, { streaming: false }),
      fence: () => turn.lastElementChild.insertAdjacentHTML("beforeend", "<p>```sh</p>"),
      tag: () => draw(`${text}\n\nSee <spa`),
      strobe: () => draw(text.replaceAll("**", "")),
      blank: () => draw(""),
      colours: () => draw(text, { colours: false }),
      jump: () => (turn.lastElementChild.children[1].style.marginTop = "60px"),
      banner: () => (turn.firstElementChild.style.height = "60px"),
      twice: () => log.append(turn.cloneNode(true)),
      shrinks: () => draw(text.slice(0, 300)),
    };
    // Each hides the reply without touching it, and returns what shows it again.
    const toggled = (element, name) => (element.classList.add(name), () => element.classList.remove(name));
    const blinks = {
      ancestor: () => toggled(log, "unseen"),
      neighbour: () => toggled(turn.previousElementSibling, "busy"),
      body: () => ((document.body.style.opacity = 0), () => (document.body.style.opacity = "")),
      sheet() {
        const { sheet } = root.querySelector("style");
        sheet.insertRule(".reply { opacity: 0 }");
        return () => sheet.deleteRule(0);
      },
      animation() {
        const animation = turn.animate({ opacity: [0, 0] }, 60_000);
        return () => animation.cancel();
      },
    };
    function heal() {
      if (log.lastElementChild !== turn) log.lastElementChild.remove();
      turn.firstElementChild.style.height = "";
      drawn = [];
      draw(text);
    }

    async function show() {
      if (has("unpainted")) {
        for (const fault of [faults.stars, faults.blank, faults.twice]) {
          fault();
          await null;
          heal();
        }
        for (const blink of Object.values(blinks)) blink()();
      }
      if (has("freezes")) for (const until = Date.now() + text.length / 2; Date.now() < until; );
      draw(text);
      const fault = Object.keys({ ...faults, ...blinks }).find(has);
      if (fault && !hasStruck && text.includes("Attempt 204")) {
        hasStruck = true;
        await painted();
        await nextFrame();
        const undo = (faults[fault] ?? blinks[fault])();
        await nextFrame();
        (fault in blinks ? undo : heal)();
        await painted();
      }
    }

    const request = new AbortController();
    stop.hidden = false;
    stop.onclick = () => (text || !has("deaf")) && request.abort();
    const typewriter = has("typewriter") && setInterval(() => shown < text.length && draw(text.slice(0, (shown += 9))), 16);
    try {
      const body = JSON.stringify({ model: "any", stream: true, messages: [{ role: "user", content: question }] });
      const reader = (await fetch("/ask", { method: "POST", body, signal: request.signal })).body.getReader();
      const decoder = new TextDecoder();
      for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
        const pieces = has("bytes") ? [...chunk.value].map((byte) => Uint8Array.of(byte)) : [chunk.value];
        const events = (rest + pieces.map((piece) => decoder.decode(piece, { stream: !has("bytes") })).join("")).split("\n\n");
        rest = events.pop();
        for (const event of events.filter((each) => each.startsWith("data: {"))) {
          const [choice] = JSON.parse(event.slice(6)).choices;
          text += choice?.delta.content ?? "";
          isCut &&= choice?.finish_reason !== "stop";
        }
        if (text && !typewriter) await show();
      }
    } catch {}
    while (typewriter && shown < text.length) await painted();
    clearInterval(typewriter);
    if (has("redraws")) drawn = [];
    if (has("unindents")) text = text.replace(/^ +(?=\S)/m, "");
    draw(has("drops") ? text.replace("Attempt 204 waits", "") : text, { streaming: false });
    stop.hidden = true;
    if (has("unnumbered")) turn.querySelector("ol").outerHTML = turn.querySelector("ol").outerHTML.replace("<ol", '<ol style="list-style: none"');
    if (isCut && has("notice")) draw("Error: the stream did not end as it should have.");
    else if (isCut && !has("silent")) note.textContent = "The answer was cut short.";
    if (has("late")) setTimeout(() => log.append(turn.cloneNode(true)), 1500);
    if (has("clears")) field[value] = "";
    if (has("invisible")) turn.lastElementChild.style.color = "white";
    if (has("echoes")) root.querySelector("#spoken").textContent = text;
    if (has("echoes")) root.querySelector("#preview").textContent = text.slice(0, 70).replaceAll(/[*`]/g, "");
    turn.insertAdjacentHTML("beforeend", has("echoes") ? "<div>12:04 <button>Copy</button></div>" : "");
  }
}

if (has("frame") || has("other-site")) {
  const origin = has("frame") ? "" : `http://localhost:${location.port}`;
  document.body.innerHTML = `<h1>Help</h1><iframe width="700" height="600" src="${origin}/"></iframe>`;
} else start();
