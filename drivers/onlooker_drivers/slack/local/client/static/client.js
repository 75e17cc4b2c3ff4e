// Joins the panes, the dialogs and the server's socket. All HTML comes from the server, which escapes what bots write.
import { Composer } from "./composer.js";
import { MessageList } from "./list.js";

const SIGNED_OUT = 4401;
const one = (selector, root = document) => root.querySelector(selector);
const socket = new WebSocket(`ws://${location.host}/client-socket`);

function ask(wish) {
  const isOpen = socket.readyState === WebSocket.OPEN;
  if (isOpen) socket.send(JSON.stringify(wish));
  else complain("The local Slack has stopped.");
  return isOpen;
}

let hideProblem;
function complain(text) {
  one("#problem").textContent = text;
  one("#problem").showPopover();
  clearTimeout(hideProblem);
  hideProblem = setTimeout(() => one("#problem").hidePopover(), 8000);
}

class Pane {
  constructor(name, element) {
    element.append(one("#conversation").content.cloneNode(true));
    Object.assign(this, { name, element, channel: null, thread: null });
    this.list = new MessageList(one(".scroller", element));
    this.composer = new Composer(one(".composer", element), (text) => this.send(text));
  }

  look(channel, thread, placeholder) {
    Object.assign(this, { channel, thread });
    this.element.hidden = false;
    this.list.reset([]);
    this.composer.invite(placeholder);
    ask({ do: "look", pane: this.name, channel, thread });
  }

  send(text) {
    const { channel, thread } = this;
    const [, command, rest] = /^(\/[\w-]+)(?:\s+(.*))?$/s.exec(text) ?? [];
    if (command && thread) return complain(`${command} is not supported in threads.`);
    this.list.showNewest();
    return ask(command ? { do: "command", channel, command, text: rest ?? "" } : { do: "post", channel, thread, text });
  }
}

const panes = { main: new Pane("main", one("main")), thread: new Pane("thread", one("aside")) };
const openThread = (ts) => panes.thread.look(panes.main.channel, ts, "Reply…");

function closeThread() {
  Object.assign(panes.thread, { channel: null, thread: null });
  panes.thread.list.reset([]);
  panes.thread.element.hidden = true;
  ask({ do: "look_away" });
}

function openConversation({ id, name, direct }) {
  closeThread();
  history.replaceState(null, "", id);
  one("[data-qa=channel_name]").textContent = direct ? name : `# ${name}`;
  one("#app-buttons").hidden = !direct;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.qaChannelSidebarChannelId === id;
  panes.main.look(id, null, direct ? `Message ${name}` : `Message #${name}: type @ to mention the bot, or / for a command`);
  if (direct) ask({ do: "home", tab: "messages" });
}

function sidebarLink(conversation) {
  const link = document.createElement("a");
  Object.assign(link, { href: conversation.id, textContent: `${conversation.direct ? "" : "# "}${conversation.name}` });
  Object.assign(link.dataset, { qa: "channel-sidebar-channel", qaChannelSidebarChannelId: conversation.id });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    openConversation(conversation);
  });
  return link;
}

// What was typed survives a redraw, as when the bot rejects one of the inputs.
function showModal(html) {
  const dialog = one("#modal");
  const fields = () => [...dialog.querySelectorAll(".c-input, .c-select")];
  const key = (field) => `${field.closest("[data-view-id]").dataset.viewId} ${field.dataset.blockId} ${field.dataset.actionId}`;
  const typed = new Map(fields().map((field) => [key(field), field.value]));
  dialog.innerHTML = html;
  for (const field of fields()) field.value = typed.get(key(field)) ?? field.value;
  if (!html) dialog.close();
  else if (!dialog.open) dialog.showModal();
}

function shownValue(field) {
  if (field.matches("select")) return field.value && field.selectedOptions[0].textContent;
  if (field.matches(".choices")) return [...field.querySelectorAll(":checked")].map((box) => box.parentNode.textContent).join(", ");
  return field.value;
}

function submitModal() {
  const filled = [...one("#modal").querySelectorAll(".b-input [data-type]")].map((field) => [field.ariaLabel, shownValue(field)]);
  ask({ do: "submit", values: Object.fromEntries(filled.filter(([, value]) => value)) });
}

function placeOf(control) {
  const message = control.closest("[data-msg-ts]")?.dataset;
  const { blockId, actionId } = control.dataset;
  return { channel: message?.msgChannelId, ts: message?.msgTs, block_id: blockId, action_id: actionId };
}

function press(button) {
  const wish = { do: "click", label: button.textContent, ...placeOf(button) };
  if (!button.dataset.confirm) return ask(wish);
  const dialog = one("#confirm");
  one("[value=yes]", dialog).textContent = button.dataset.confirm;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && ask(wish);
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { qa, modal, prompt, type } = button.dataset;
  const { channel, thread } = panes.thread;
  if (qa === "start_thread" || qa === "reply_bar_count") openThread(button.closest("[data-msg-ts]").dataset.msgTs);
  else if (qa === "close_flexpane") closeThread();
  else if (modal) modal === "submit" ? submitModal() : ask({ do: "close" });
  else if (prompt) panes[button.closest("aside") ? "thread" : "main"].send(prompt);
  else if (type) press(button);
  else if (button.dataset.do) ask({ do: button.dataset.do, tab: "home", channel, thread });
  if (button.dataset.do === "home") one("#home").showModal();
});

document.addEventListener("change", ({ target }) => {
  const control = target.closest("select[data-type], .choices");
  if (!control || control.closest("#modal .b-input")) return;
  const option = control === target ? shownValue(control) : target.parentNode.textContent;
  if (option) ask({ do: "choose", option, ...placeOf(control) });
});

one("#modal").addEventListener("cancel", (event) => {
  event.preventDefault();
  ask({ do: "close" });
});
one("#home").addEventListener("click", ({ target }) => target === one("#home") && target.close());

const handlers = {
  hello({ me, conversations, people }) {
    one("#me").textContent = `Signed in as ${me}`;
    for (const pane of Object.values(panes)) pane.composer.people = people;
    for (const each of conversations) one(each.direct ? "#direct" : "#channels").append(sidebarLink(each));
    openConversation(conversations.find(({ id }) => location.pathname.endsWith(id)) ?? conversations[0]);
    one("[data-qa=tab_rail_home_button]").hidden = false;
  },
  list: ({ rows }, pane) => pane.list.reset(rows),
  rows: ({ rows }, pane) => pane.list.update(rows),
  surroundings({ title, html }, pane) {
    // Left alone when unchanged, so that a click on Stop is not lost to a redraw.
    if (pane.surroundings !== html) one(".surroundings", pane.element).innerHTML = pane.surroundings = html;
    if (pane.thread) one("h1", pane.element).textContent = title || "Thread";
  },
  thread: ({ thread }) => openThread(thread),
  modal: ({ html }) => showModal(html),
  home: ({ html }) => (one("#home").innerHTML = html || '<div class="c-modal">The bot has published no Home tab.</div>'),
  problem: ({ text }) => complain(text),
};

socket.addEventListener("message", ({ data }) => {
  const news = JSON.parse(data);
  const pane = panes[news.pane];
  if (!pane || (news.place[0] === pane.channel && news.place[1] === pane.thread)) handlers[news.kind](news, pane);
});
socket.addEventListener("close", ({ code }) => {
  if (code === SIGNED_OUT) location.assign("/sign-in");
  else complain("The local Slack has stopped.");
});
