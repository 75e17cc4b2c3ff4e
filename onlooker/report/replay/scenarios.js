// The list of scenarios, the choice of attempt and reply, and the keyboard. The address holds the attempt's id.

const run = JSON.parse(byId("data").textContent);
const player = new Player();
let current;

function listScenarios() {
  byId("headline").textContent = run.headline;
  for (const scenario of run.scenarios) {
    const about = element("small", "", element("span", `status ${scenario.status}`, scenario.status), scenario.feature);
    scenario.row = element("a", "", element("span", "", scenario.name), about);
    // A flaky scenario opens on the attempt that failed.
    scenario.row.href = `#${scenario.ids.at(scenario.status === "flaky" ? -2 : -1)}`;
    scenario.words = [scenario.name, scenario.feature, scenario.location, scenario.status].join(" ").toLowerCase();
    byId("list").append(scenario.row);
  }
  search();
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  for (const each of run.scenarios) each.row.hidden = !words.every((word) => each.words.includes(word));
  const others = run.unlisted === 1 ? "1 other scenario has" : `${run.unlisted.toLocaleString("en")} other scenarios have`;
  const rest = run.unlisted ? `${others} no reply to play.` : "";
  byId("unlisted").textContent = found().length ? rest : `No scenario matches. ${rest}`;
}

const found = () => run.scenarios.filter((scenario) => !scenario.row.hidden);

async function openFromAddress() {
  const wanted = location.hash.slice(1);
  const scenario = run.scenarios.find((each) => each.ids.includes(wanted)) ?? run.scenarios[0];
  const id = scenario.ids.includes(wanted) ? wanted : scenario.row.hash.slice(1);
  const opening = (current = { scenario });
  for (const each of run.scenarios) each.row.ariaCurrent = each === scenario ? "true" : null;
  scenario.row.scrollIntoView({ block: "nearest" });
  const attempts = await unpack(scenario.packed);
  if (current === opening) showAttempt(scenario, attempts, scenario.ids.indexOf(id));
}

function showAttempt(scenario, attempts, number) {
  const attempt = attempts[number];
  document.title = `${scenario.name} · Onlooker replay`;
  byId("name").textContent = scenario.name;
  byId("status").textContent = scenario.status;
  byId("status").className = `status ${scenario.status}`;
  byId("report").href = `report.html#${scenario.ids[number]}`;
  showOutcome(scenario, attempt);
  const attemptChoices = attempts.map((each, at) => [`Attempt ${at + 1}: ${each.status}`, each.status !== "passed"]);
  offer("attempts", attemptChoices, number, (at) => (location.hash = scenario.ids[at]));
  const replyChoices = attempt.replays.map((each, at) => [`Reply ${at + 1}: ${each.title}`, each.moments.some(isBroken)]);
  const showReply = (at) => {
    const replay = attempt.replays[at];
    offer("replies", replyChoices, at, showReply);
    byId("player").hidden = !replay;
    byId("nothing").hidden = Boolean(replay);
    byId("nothing").textContent = "No reply was recorded in this attempt. The report has its evidence.";
    byId("outcome").open = !replay;
    if (replay) player.load(replay, run.styles[replay.style], reasonOf(attempt));
    else player.unload();
  };
  const blamed = attempt.replays.findIndex((each) => each.moments.some((moment) => moment.blamed));
  const broken = blamed >= 0 ? blamed : replyChoices.findIndex(([, red]) => red);
  showReply(broken >= 0 ? broken : attempt.status === "passed" ? 0 : attempt.replays.length - 1);
}

/** A failure's message without Hamcrest's layout. */
function reasonOf({ message }) {
  return message.trim().replace(/\n {5}but: /, ",\nbut ").replace(/^Expected: /, "Expected ").replace(/\n {10}/g, "\n");
}

function showOutcome(scenario, attempt) {
  const failedStep = attempt.steps.find((step) => step.status === attempt.status && step.status !== "passed");
  const reason = reasonOf(attempt).replace(/\s+/g, " ");
  byId("summary").replaceChildren(element("b", "", failedStep?.text ?? ""), " ", reason || "Every step passed");
  byId("outcome").className = attempt.status;
  byId("location").textContent = `${scenario.feature} · ${scenario.location}`;
  byId("steps").replaceChildren(...attempt.steps.map((step) => element("li", step.status, step.text)));
  byId("message").textContent = attempt.message.replace(/^\n+/, "");
}

/** Fills a group with a button for each choice, unless there is only one. */
function offer(id, choices, chosen, choose) {
  const hadFocus = byId(id).contains(document.activeElement);
  const buttons = choices.map(([label, red], at) =>
    Object.assign(element("button", red ? "broken" : "", label), { title: label, ariaPressed: at === chosen, onclick: () => choose(at) }),
  );
  byId(id).replaceChildren(...(buttons.length > 1 ? buttons : []));
  if (hadFocus) buttons[chosen]?.focus();
  buttons[chosen]?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function openNeighbour(by) {
  const listed = found();
  listed[listed.indexOf(current.scenario) + by]?.row.click();
}

function showList(shown) {
  document.body.classList.toggle("picking", shown);
}

const LIST_KEYS = {
  j: () => openNeighbour(1),
  k: () => openNeighbour(-1),
  "/": () => (showList(true), byId("search").focus()),
};
const PLAYER_KEYS = {
  " ": () => player.toggle(),
  ArrowLeft: () => player.step(-1),
  ArrowRight: () => player.step(1),
  PageUp: () => player.step(-10),
  PageDown: () => player.step(10),
  Home: () => player.step(-Infinity),
  End: () => player.step(Infinity),
  b: () => player.nextBroken(),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const ownsKey = target.matches("input, select") || (key === " " && target.matches("button, summary"));
  if (ownsKey || event.ctrlKey || event.metaKey || event.altKey) return;
  const name = key.length === 1 ? key.toLowerCase() : key;
  const act = LIST_KEYS[name] ?? (player.recording && PLAYER_KEYS[name]);
  if (!act) return;
  event.preventDefault();
  act();
});
byId("search").oninput = search;
byId("search").onkeydown = ({ key, target }) => {
  if (key === "Enter") found()[0]?.row.click();
  if (key === "Enter" || key === "Escape") target.blur();
};
byId("show-list").onclick = () => showList(true);
byId("list").onclick = () => showList(false);
addEventListener("hashchange", openFromAddress);
listScenarios();
openFromAddress();
