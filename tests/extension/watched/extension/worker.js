chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  if (message === "wait") setTimeout(respond, 2500);
  else fetch("https://api.example.test/ping", { headers: { Authorization: `Basic ${btoa("ada:hunter2")}` } }).then(respond);
  return true;
});
