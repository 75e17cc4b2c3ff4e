// Shows the text in whatever arrives. Each button asks in another way.
const show = (data) => {
  const texts = [...data.matchAll(/"(?:content|text|message|error)": ?"([^"]*)"/g)].map((found) => found[1]);
  document.querySelector("pre").append(data.includes("{") || data.includes("[DONE]") ? texts.join("") : data);
};
const ways = { page: (name) => ask(name, show) };
if (location.protocol === "http:") {
  for (const way of ["node", "socket", "python", "http.client", "curl"]) {
    ways[way] = async (name) => relay(await fetch(`/${way}/${name}`), show);
  }
} else if (location.protocol === "chrome-extension:") {
  ways.worker = (name) => chrome.runtime.connect({ name }).onMessage.addListener(show);
} else {
  const { ipcRenderer } = require("electron");
  ipcRenderer.on("data", (_, data) => show(data));
  for (const way of ["net", "node"]) ways[way] = (name) => ipcRenderer.send("ask", way, name);
}
for (const [way, send] of Object.entries(ways)) {
  for (const name of Object.keys(REQUESTS)) {
    const button = Object.assign(document.createElement("button"), { textContent: `${way} ${name}` });
    button.onclick = () => send(name);
    document.querySelector("nav").append(button);
  }
}
