// Where Electron is not installed, start.py serves these pages, and this does the work of main.js and preload.js.
if (location.protocol === "http:") {
  window.store = {
    load: () => fetch("state").then((response) => response.json()),
    save(state) {
      // Synchronous, so that saves arrive in order and none is lost on quitting.
      const request = new XMLHttpRequest();
      request.open("PUT", "state", false);
      request.send(JSON.stringify(state, null, 2));
    },
    onChange() {},
  };
  if (location.pathname.endsWith("/splash.html")) {
    window.open("index.html", "main", "width=860,height=560").addEventListener("load", () => window.close());
  }
}
