// The link that `onlooker slack serve` prints has the password in its fragment.
function signInFromLink() {
  if (!location.hash) return;
  document.querySelector("#password").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  document.querySelector("form").submit();
}

addEventListener("hashchange", signInFromLink);
signInFromLink();
