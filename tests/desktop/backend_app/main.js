// Asks its backend in each way that an app can, when it starts and at each click, and shows how each went.
const { app, BrowserWindow, ipcMain, net } = require("electron");
const http = require("node:http");

const { BACKEND } = process.env;
const readFetched = async (response) => `${response.status} ${await response.text()}`;
const readStream = (request) =>
  new Promise((resolve, reject) => {
    request.on("error", reject).on("response", (response) => {
      let body = "";
      response.on("data", (part) => (body += part)).on("end", () => resolve(`${response.statusCode} ${body}`));
    });
    request.end("question");
  });
const post = { method: "POST", body: "question" };
const ways = {
  http: (address) => readStream(http.request(address, { method: "POST", headers: { "content-length": 8 } })),
  fetch: (address) => fetch(address, post).then(readFetched),
  "net.request": (address) => readStream(net.request({ url: address, method: "POST" })),
  "net.fetch": (address) => net.fetch(address, post).then(readFetched),
  "impatient http": (address) => {
    const request = http.request(address, { method: "POST", timeout: 300 });
    return readStream(request.on("timeout", () => request.destroy(new Error("gave up"))));
  },
  "impatient fetch": (address) => fetch(address, { ...post, signal: AbortSignal.timeout(300) }).then(readFetched),
};
ipcMain.handle("ask", (_event, way, path) => ways[way](BACKEND + path));

app.whenReady().then(() => {
  const webPreferences = { nodeIntegration: true, contextIsolation: false };
  new BrowserWindow({ webPreferences }).loadURL(`${BACKEND}/index.html`);
});
