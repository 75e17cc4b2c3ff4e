importScripts("requests.js");
chrome.runtime.onConnect.addListener((port) => ask(port.name, (data) => port.postMessage(data)));
