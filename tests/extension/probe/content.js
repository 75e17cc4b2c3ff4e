if (location.search === "?banner") document.body.prepend(Object.assign(document.createElement("p"), { textContent: "Buy now" }));
if (location.search === "?reject") Promise.reject("no reason");
if (location.search === "?phone-home") fetch("/beacon", { method: "POST", body: document.title });
