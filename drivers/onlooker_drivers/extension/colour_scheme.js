// Chooses "Mode" on the browser's own page of appearance settings. True once it has taken effect.
(scheme) => {
  function find(root) {
    const hosts = [...root.querySelectorAll("*")].filter((each) => each.shadowRoot);
    return root.querySelector("select#colorSchemeModeSelect") ?? hosts.map((host) => find(host.shadowRoot)).find(Boolean);
  }
  if (matchMedia(`(prefers-color-scheme: ${scheme})`).matches && location.protocol === "chrome:") return true;
  const list = find(document);
  if (!list?.options.length) return false;
  list.value = { light: "1", dark: "2" }[scheme];
  list.dispatchEvent(new Event("change", { bubbles: true }));
  return false;
}
