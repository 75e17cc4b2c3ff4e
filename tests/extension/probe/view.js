const say = (text) => (document.getElementById("said").textContent = text);
const actions = {
  async title() {
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func: () => document.title });
    say(`Title: ${result}`);
  },
  count: async () => say(`Count: ${await chrome.runtime.sendMessage("count")}`),
  slow: async () => say(`Answer: ${await chrome.runtime.sendMessage("slow")}`),
  alert: () => setTimeout(() => alert("Hello"), 50),
  throw: () => undefined.popupFault,
};
for (const [id, action] of Object.entries(actions)) document.getElementById(id).onclick = action;

const isPopup = chrome.extension.getViews({ type: "popup" }).includes(window);
const kind = isPopup ? "popup" : (await chrome.tabs.getCurrent()) ? "tab" : "panel";
document.getElementById("kind").textContent = `I am a ${kind}`;
