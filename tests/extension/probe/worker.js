// Each global function does one thing, right or wrong, for a scenario to call as a test hook.
const API = "https://api.example.test";
console.log("worker started");
let count = 0;

const ask = async (path, options) => (await fetch(API + path, options)).text();
const inPage = async (tabId, func, ...args) =>
  (await chrome.scripting.executeScript({ target: { tabId, allFrames: true }, func, args }))[0].result;

chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  (message === "count" ? Promise.resolve(++count) : ask("/slow")).then(respond);
  return true;
});

function paint(id, name, styled, from = 0, to = undefined) {
  const text = document.getElementById(id)?.firstChild;
  if (!text) return;
  const range = new Range();
  range.setStart(text, from);
  range.setEnd(text, to ?? text.length);
  CSS.highlights.set(name, new Highlight(range));
  if (styled) document.head.insertAdjacentHTML("beforeend", `<style>::highlight(${name}) { background: gold }</style>`);
}

function mark() {
  const holders = [document.getElementById("mixed"), document.getElementById("framed")];
  holders.push(document.getElementById("host")?.shadowRoot.firstElementChild);
  for (const holder of holders.filter(Boolean)) {
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      const wrapper = Object.assign(document.createElement("mark"), { className: `probeNote ${holder.id}` });
      text.replaceWith(wrapper);
      wrapper.append(text);
    }
  }
}

globalThis.handleTestTrigger = (tab) => inPage(tab, paint, "first", "probe-minor", true);
globalThis.probe = {
  nothing() {},
  mark: (tab) => inPage(tab, mark),
  paintUnstyled: (tab) => inPage(tab, paint, "first", "probe-minor", false),
  paintHidden: (tab) => inPage(tab, paint, "hidden", "probe-minor", true),
  paintPart: (tab) => inPage(tab, paint, "first", "probe-minor", true, 0, 7),
  paintAfterSlowAnswer: (tab) => void ask("/slow").then(() => handleTestTrigger(tab)),
  paintAfterStream: (tab) => void ask("/stream").then(() => handleTestTrigger(tab)),
  waitForEver: () => void ask("/never"),
  leaveAnswerUnread: () => fetch(`${API}/ping`),
  recolour: (tab) => inPage(tab, () => (document.getElementById("first").style.color = "red")),
  badge: (tabId) => chrome.action.setBadgeText({ tabId, text: "7" }),
  store: () => chrome.storage.sync.set({ done: 1, list: ["a", { b: 2.5 }] }),
  send: () => ask("/save", { method: "POST", body: JSON.stringify({ note: 'a "secret"\nplan' }) }),
  sendTwice: async () => void ask("/slow").then(() => ask("/slow")),
  sendFromThePage: (tab) => inPage(tab, () => void fetch("/injected")),
  status: async (tabId) => chrome.action.setBadgeText({ tabId, text: String((await fetch(`${API}/ping`)).status) }),
  throwLater: () => new Promise((done) => setTimeout(() => (done(), undefined.workerFault))),
  throwNow: () => undefined.hookFault,
  reload: () => void setTimeout(() => chrome.runtime.reload(), 200),
  leave: () => void setTimeout(() => chrome.management.uninstallSelf(), 200),
  close: (tab) => chrome.tabs.remove(tab),
};
