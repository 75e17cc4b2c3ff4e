// Shows a pane for its screenshot, and returns its height. It scrolls to what is blamed, else to the newest words.
(html, tallest, placesOf) => {
  const ABOVE = 110, BELOW = 70;

  document.body.innerHTML = html;
  const pane = document.querySelector(".pane"), thread = pane.querySelector(".thread"), blamed = thread.querySelector(".broken");
  const places = blamed?.dataset.words ? placesOf(blamed.dataset.words, blamed.querySelector(".c-message_kit__blocks")) : [];
  CSS.highlights.set("offending", new Highlight(...places));
  const isScrolled = () => pane.classList.toggle("scrolled", thread.scrollHeight > thread.clientHeight);
  isScrolled();
  if (blamed) {
    const marks = [places, [...blamed.querySelectorAll(".flaw")], [blamed]].find((each) => each.length);
    const top = () => marks[0].getBoundingClientRect().top, height = marks.at(-1).getBoundingClientRect().bottom - top();
    // The picture grows until all the marks are in it.
    const lacking = height + ABOVE + BELOW - thread.clientHeight;
    if (lacking > 0) pane.style.maxHeight = `${Math.min(pane.offsetHeight + lacking, tallest)}px`;
    isScrolled();
    thread.scrollTop = top() - thread.getBoundingClientRect().top - Math.max(ABOVE, (thread.clientHeight - height) / 2);
  } else {
    thread.scrollTop = thread.scrollHeight;
  }
  return Math.ceil(document.body.getBoundingClientRect().height);
}
