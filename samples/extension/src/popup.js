const [check, clear, status, list] = ["check", "clear", "status", "findings"].map((id) => document.getElementById(id));
const [{ id: tabId }] = await chrome.tabs.query({ active: true, currentWindow: true });

function summary(findings) {
  if (findings.length === 0) return "No weak arguments found.";
  return findings.length === 1 ? "1 weak argument found." : `${findings.length} weak arguments found.`;
}

function show({ findings, problem, busy = false }) {
  check.disabled = busy;
  clear.disabled = !findings?.length;
  status.textContent = busy ? "Checking…" : (problem ?? (findings ? summary(findings) : ""));
  list.replaceChildren(
    ...(findings ?? []).map(({ kind, severity }) =>
      Object.assign(document.createElement("li"), { textContent: `${kind} (${severity})` }),
    ),
  );
}

check.onclick = async () => {
  show({ busy: true });
  show(await chrome.runtime.sendMessage({ action: "check", tabId }));
};
clear.onclick = async () => show(await chrome.runtime.sendMessage({ action: "clear", tabId }));

show((await chrome.storage.session.get())[tabId] ?? {});
