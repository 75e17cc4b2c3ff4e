chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (message === "wait") setTimeout(respond, 2500);
  else if (message === "inject") {
    const func = (world) => void fetch(`https://api.example.test/ping?${world}`, { mode: "no-cors" });
    const inject = (world) => chrome.scripting.executeScript({ target: { tabId: sender.tab.id }, world, func, args: [world] });
    Promise.all(["MAIN", "ISOLATED"].map(inject)).then(respond);
  } else fetch("https://api.example.test/ping", { headers: { Authorization: `Basic ${btoa("ada:hunter2")}` } }).then(respond);
  return true;
});
