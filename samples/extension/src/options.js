const lowest = document.getElementById("lowest");

lowest.onchange = async () => {
  await chrome.storage.local.set({ lowestSeverity: lowest.value });
  document.getElementById("status").textContent = "Saved.";
};

lowest.value = (await chrome.storage.local.get()).lowestSeverity ?? "minor";
lowest.disabled = false;
