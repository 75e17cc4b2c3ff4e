// Chrome may stop this worker at any moment, so all that must last is kept in storage.
const BACKEND = "http://localhost:8787";
const SEVERITIES = ["minor", "significant", "critical"];

chrome.runtime.onMessage.addListener(({ action, tabId }, _sender, respond) => {
  (action === "check" ? check : clear)(tabId).then(respond);
  return true;
});

chrome.commands.onCommand.addListener((_command, tab) => check(tab.id));

chrome.tabs.onUpdated.addListener((tabId, { status }) => {
  if (status === "loading") chrome.storage.session.remove(String(tabId));
});

async function check(tabId) {
  const outcome = await findWeakSpots(tabId).catch((error) => ({ problem: error.message }));
  const text = outcome.problem ? "!" : String(outcome.findings.length);
  await chrome.storage.session.set({ [tabId]: outcome });
  // The tab may have been closed meanwhile.
  await chrome.action.setBadgeText({ tabId, text }).catch(() => {});
  return outcome;
}

async function findWeakSpots(tabId) {
  await chrome.scripting.executeScript({ target: { tabId }, files: ["Readability.js", "content.js"] }).catch(() => {
    throw new Error("This page cannot be checked.");
  });
  const article = await chrome.tabs.sendMessage(tabId, { action: "extract" });
  if (!article) throw new Error("This page does not look like an article.");

  const { lowestSeverity = "minor", articlesChecked = 0 } = await chrome.storage.local.get();
  const findings = (await analyse(article)).filter(
    ({ severity }) => SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(lowestSeverity),
  );
  await chrome.scripting.insertCSS({ target: { tabId }, files: ["content.css"] });
  await chrome.tabs.sendMessage(tabId, { action: "highlight", findings });
  await chrome.storage.local.set({ articlesChecked: articlesChecked + 1 });
  return { findings };
}

async function analyse(article) {
  const response = await fetch(`${BACKEND}/analyze`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(article),
    signal: AbortSignal.timeout(25_000),
  }).catch(() => {
    throw new Error("The checking service cannot be reached.");
  });
  if (!response.ok) throw new Error("The checking service had a problem. Try again later.");
  return (await response.json()).findings;
}

async function clear(tabId) {
  await chrome.tabs.sendMessage(tabId, { action: "highlight", findings: [] });
  await chrome.storage.session.remove(String(tabId));
  await chrome.action.setBadgeText({ tabId, text: "" });
  return {};
}
