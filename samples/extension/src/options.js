const lowest = document.getElementById("lowest");
const key = document.getElementById("key");

async function save(changes) {
  await chrome.storage.local.set(changes);
  document.getElementById("status").textContent = "Saved.";
}

lowest.onchange = () => save({ lowestSeverity: lowest.value });
key.onchange = () => save({ openaiKey: key.value });

lowest.value = (await chrome.storage.local.get()).lowestSeverity ?? "minor";
lowest.disabled = false;
