// The chat that the web, desktop and extension samples share. Each brings its own way to the model.
import { MarkdownView } from "./markdown.js";

const PARTS = `
  <div class="log" role="log" aria-label="Conversation" tabindex="0"></div>
  <form>
    <textarea aria-label="Message" placeholder="Ask anything" rows="2"></textarea>
    <button name="send" disabled>Send</button>
    <button name="stop" type="button" hidden>Stop</button>
  </form>`;

// `answer(messages, signal)` yields `{ text, finish }`. `finish` is "stop" when the model has said all that it meant to.
export function startChat(root, answer) {
  root.classList.add("chat");
  root.innerHTML = PARTS;
  const [log, form] = root.children;
  const [field, send, stop] = form.elements;
  const messages = [];
  let running = null;
  let wheeledUp = -Infinity;

  // The view follows the answer only for a reader who is at its end, and not leaving it.
  function update(change) {
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 4;
    const isLeaving = log.scrollTop > 0 && performance.now() - wheeledUp < 300;
    change();
    if (isAtEnd && !isLeaving) log.scrollTop = log.scrollHeight;
  }

  function addToLog(className, textContent = "") {
    return log.appendChild(Object.assign(document.createElement("div"), { className, textContent }));
  }

  function updateButtons() {
    [send.hidden, stop.hidden, send.disabled] = [Boolean(running), !running, !field.value.trim()];
    log.ariaBusy = String(Boolean(running));
  }

  async function ask(content) {
    const question = { role: "user", content };
    addToLog("question", content);
    const view = new MarkdownView(addToLog("answer"));
    log.scrollTop = log.scrollHeight;
    let said = "";
    let ending = null;
    try {
      for await (const { text, finish } of answer([...messages, question], running.signal)) {
        ending = finish ?? ending;
        said += text ?? "";
        if (text) update(() => view.write(text));
      }
    } catch (error) {
      if (!running.signal.aborted) console.warn(error);
    }
    if (said.trim()) messages.push(question, { role: "assistant", content: said });
    update(() => {
      view.end(ending === "stop");
      if (running.signal.aborted) addToLog("note", "Stopped.");
      else if (!said.trim()) addToLog("note", "Sorry, something went wrong. Please try again.");
      else if (ending !== "stop") addToLog("note", "Sorry, this answer was cut off. Please try again.");
    });
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    const content = field.value.trim();
    if (running || !content) return;
    [running, field.value] = [new AbortController(), ""];
    updateButtons();
    await ask(content);
    running = null;
    updateButtons();
  };
  field.oninput = updateButtons;
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  stop.onclick = () => running.abort();
  log.addEventListener("wheel", ({ deltaY }) => deltaY < 0 && (wheeledUp = performance.now()), { passive: true });
}

// Posts JSON, and yields the response's lines as they arrive.
export async function* postForLines(url, body, signal, headers = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json", ...headers }, signal };
  const response = await fetch(url, { ...request, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    yield* lines.filter((line) => line.trim());
  }
}
