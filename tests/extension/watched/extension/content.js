const words = document.getElementById("words");
const say = (text) => void (document.getElementById("said").textContent = text);
function mark(style = "") {
  words.innerHTML = `<mark style="${style}">${words.textContent}</mark>`;
}
const actions = {
  "Mark in white": () => mark("background: #fff"),
  "Mark faintly": () => mark("background: #ffffe0"),
  "Mark briefly": () => (mark(), setTimeout(() => words.replaceChildren(words.textContent), 500)),
  "Ask the worker": () => chrome.runtime.sendMessage("wait").then(() => say("Worker error")),
  "Sign in": () => chrome.runtime.sendMessage("send"),
  "Inject": () => chrome.runtime.sendMessage("inject"),
  "Script sends": () => fetch("https://api.example.test/ping").then((answer) => say(`Status ${answer.status}`)),
};
for (const [textContent, onclick] of Object.entries(actions)) {
  document.body.append(Object.assign(document.createElement("button"), { textContent, onclick }));
}
if (location.search === "?late") setTimeout(mark, 2500);
