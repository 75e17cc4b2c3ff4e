// Connects the panes and dialogs to the server's socket. All HTML comes from the server, which escapes what bots write.
import { Composer } from "./composer.js";
import { MessageList } from "./list.js";

const SIGNED_OUT = 4401;
const find = (selector, root = document) => root.querySelector(selector);
const socket = new WebSocket(`ws://${location.host}/client-socket`);

// `message.do` is "show_pane", "hide_thread", or the name of a type in model/actions.py, whose fields are the rest.
function request(message) {
  const isOpen = socket.readyState === WebSocket.OPEN;
  if (isOpen) socket.send(JSON.stringify(message));
  else showProblem("The local Slack has stopped.");
  return isOpen;
}

let problemTimer;
function showProblem(text) {
  find("#problem").textContent = text;
  find("#problem").showPopover();
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => find("#problem").hidePopover(), 8000);
}

class Pane {
  constructor(name, element) {
    element.append(find("#conversation").content.cloneNode(true));
    Object.assign(this, { name, element, channel: null, thread: null });
    this.list = new MessageList(find(".scroller", element));
    this.composer = new Composer(find(".composer", element), (text) => this.send(text));
  }

  show(channel, thread, placeholder) {
    Object.assign(this, { channel, thread });
    this.element.hidden = false;
    this.list.reset([]);
    this.composer.focus(placeholder);
    request({ do: "show_pane", pane: this.name, channel, thread });
  }

  send(text) {
    const { channel, thread } = this;
    const [, command, rest] = /^(\/[\w-]+)(?:\s+(.*))?$/s.exec(text) ?? [];
    if (command && thread) return showProblem(`${command} is not supported in threads.`);
    this.list.showNewest();
    if (command) return request({ do: "RunCommand", channel, command, text: rest });
    return request({ do: "PostMessage", channel, thread_ts: thread, text });
  }
}

const panes = { main: new Pane("main", find("main")), thread: new Pane("thread", find("aside")) };
const openThread = (ts) => panes.thread.show(panes.main.channel, ts, "Reply…");

function closeThread() {
  Object.assign(panes.thread, { channel: null, thread: null });
  panes.thread.list.reset([]);
  panes.thread.element.hidden = true;
  request({ do: "hide_thread" });
}

function openConversation({ id, name, direct }) {
  closeThread();
  history.replaceState(null, "", id);
  find("[data-qa=channel_name]").textContent = direct ? name : `# ${name}`;
  find("#app-buttons").hidden = !direct;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.qaChannelSidebarChannelId === id;
  panes.main.show(id, null, direct ? `Message ${name}` : `Message #${name}: type @ to mention the bot, or / for a command`);
  if (direct) request({ do: "OpenAppHome", tab: "messages" });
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
  const dialog = find("#modal");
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
  const filled = [...find("#modal").querySelectorAll(".b-input [data-type]")].map((field) => [field.ariaLabel, shownValue(field)]);
  request({ do: "SubmitModal", values: Object.fromEntries(filled.filter(([, value]) => value)) });
}

function idsOf(control) {
  const message = control.closest("[data-msg-ts]")?.dataset;
  const { blockId, actionId } = control.dataset;
  return { channel: message?.msgChannelId, ts: message?.msgTs, block_id: blockId, action_id: actionId };
}

function clickButton(button) {
  const click = { do: "ClickButton", label: button.textContent, ...idsOf(button) };
  if (!button.dataset.confirm) return request(click);
  const dialog = find("#confirm");
  find("[value=yes]", dialog).textContent = button.dataset.confirm;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && request(click);
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { qa, modal, prompt, type } = button.dataset;
  const { channel, thread } = panes.thread;
  if (qa === "start_thread" || qa === "reply_bar_count") openThread(button.closest("[data-msg-ts]").dataset.msgTs);
  else if (qa === "close_flexpane") closeThread();
  else if (modal) modal === "submit" ? submitModal() : request({ do: "CloseModal" });
  else if (prompt) panes[button.closest("aside") ? "thread" : "main"].send(prompt);
  else if (type) clickButton(button);
  else if (button.dataset.do === "PressStop") request({ do: "PressStop", channel, thread_ts: thread });
  else if (button.dataset.do) request({ do: button.dataset.do });
  if (button.dataset.do === "OpenAppHome") find("#home").showModal();
});

document.addEventListener("change", ({ target }) => {
  const control = target.closest("select[data-type], .choices");
  if (!control || control.closest("#modal .b-input")) return;
  const option = control === target ? shownValue(control) : target.parentNode.textContent;
  if (option) request({ do: "ChooseOption", label: option, ...idsOf(control) });
});

find("#modal").addEventListener("cancel", (event) => {
  event.preventDefault();
  request({ do: "CloseModal" });
});
find("#home").addEventListener("click", ({ target }) => target === find("#home") && target.close());

const handlers = {
  hello({ me, conversations, people }) {
    find("#me").textContent = `Signed in as ${me}`;
    for (const pane of Object.values(panes)) pane.composer.people = people;
    for (const each of conversations) find(each.direct ? "#direct" : "#channels").append(sidebarLink(each));
    openConversation(conversations.find(({ id }) => location.pathname.endsWith(id)) ?? conversations[0]);
    find("[data-qa=tab_rail_home_button]").hidden = false;
  },
  list: ({ rows }, pane) => pane.list.reset(rows),
  rows: ({ rows }, pane) => pane.list.update(rows),
  decorations({ title, html }, pane) {
    // Left alone when unchanged, so that a click on Stop is not lost to a redraw.
    if (pane.decorations !== html) find(".decorations", pane.element).innerHTML = pane.decorations = html;
    if (pane.thread) find("h1", pane.element).textContent = title || "Thread";
  },
  thread: ({ thread }) => openThread(thread),
  modal: ({ html }) => showModal(html),
  home: ({ html }) => (find("#home").innerHTML = html || '<div class="c-modal">The bot has published no Home tab.</div>'),
  problem: ({ text }) => showProblem(text),
};

socket.addEventListener("message", ({ data }) => {
  const update = JSON.parse(data);
  const pane = panes[update.pane];
  if (!pane || (update.place[0] === pane.channel && update.place[1] === pane.thread)) handlers[update.kind](update, pane);
});
socket.addEventListener("close", ({ code }) => {
  if (code === SIGNED_OUT) location.assign("/sign-in");
  else showProblem("The local Slack has stopped.");
});
