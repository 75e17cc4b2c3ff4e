"""The local Slack's web client, in Chromium."""

import re
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from slack_sdk import WebClient

from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_light_browser
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.model.journal import Activity
from support.projects import Running
from support.simulated_live_slack import SAMPLE_BOT

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_light_browser(), args=LEAN_SWITCHES)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def chat(page, workspace):
    page.goto(workspace.client.sign_in_link)
    expect(page.get_by_text("Signed in as Ada")).to_be_visible()
    return page


@pytest.fixture
def bot(workspace):
    return WebClient(workspace.given.bot_token, workspace.given.api_url)


def plain(text):
    return {"type": "plain_text", "text": text}


def actions(workspace, count):
    def done():
        return [
            (each.kind, each.text) for each in workspace.slack.read(GENERAL_SPACE).entries if isinstance(each, Activity)
        ]

    return eventually(done, lambda seen: len(seen) >= count, timeout=30)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_lets_a_person_chat_and_leaves_nothing_running(project, page, stop):
    project.write("onlooker.toml", f"[slack]\n{SAMPLE_BOT}")
    serving = Running(["onlooker", "slack", "serve"], project.root, None, None)
    try:
        page.goto(next(line.strip() for line in serving.process.stdout if "http://" in line))
        page.get_by_role("textbox", name="Message #general").press_sequentially("@b")
        page.keyboard.press("Tab")
        page.keyboard.type("Hello\n")
        page.get_by_role("button", name="1 reply").click()
        thread = page.get_by_role("complementary")
        expect(thread).to_contain_text("default answer.")
        expect(thread).to_contain_text("simulated")

        page.get_by_role("link", name="bot").click()
        page.keyboard.type("/agent Hello\n")
        expect(page.get_by_role("main")).to_contain_text("default answer.")
        page.get_by_role("button", name="New assistant thread").click()
        thread.get_by_role("textbox").press_sequentially("Hello\n")
        expect(thread).to_contain_text("default answer.")
    finally:
        serving.process.send_signal(stop)
        done = serving.wait(60)
    done.assert_succeeded()
    assert "Traceback" not in done.output


def test_serve_explains_a_bot_that_exits(project):
    project.write("onlooker.toml", '[slack]\ncommand = ["{python}", "-c", "raise SystemExit(\'No key\')"]')
    project.onlooker("slack", "serve").assert_refused("exited with code 1", "No key")


def test_serve_explains_a_port_that_is_taken(project):
    project.write("onlooker.toml", f"[slack]\n{SAMPLE_BOT}")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        project.onlooker("slack", "serve", "--port", taken.getsockname()[1]).assert_refused("cannot be used")


def test_a_visitor_needs_the_password(page, workspace):
    page.goto(f"{workspace.given.url}/client/{workspace.given.team_id}/{workspace.place.channel}")
    page.get_by_label("password").fill("guess")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not the password.")
    assert page.context.cookies() == []


def test_an_expired_session_goes_back_to_the_sign_in_page(chat, workspace):
    workspace.client.sign_in.expire_sessions()
    expect(chat).to_have_url(re.compile("/sign-in$"))


@pytest.mark.parametrize(
    ("signed_in", "own_page", "status"), [(True, True, 101), (False, True, 401), (True, False, 403)]
)
def test_only_its_own_signed_in_page_gets_the_socket(workspace, signed_in, own_page, status):
    url = workspace.given.url
    headers = {
        "Origin": url if own_page else url.replace("127.0.0.1", "localhost"),
        "Cookie": "=".join(workspace.new_session()) if signed_in else "",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", "/client-socket", headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_what_a_bot_writes_stays_text(chat, workspace, bot):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    button = {"type": "button", "text": plain("<i>go</i>"), "value": '"><img src=x>'}
    blocks = [
        {"type": "markdown", "text": f"{markup} [link](javascript:alert(1))"},
        {"type": "actions", "elements": [button]},
    ]
    bot.chat_postMessage(channel=workspace.place.channel, text=markup)
    bot.chat_postMessage(channel=workspace.place.channel, text="x", blocks=blocks)
    expect(chat.get_by_role("button", name="<i>go</i>")).to_be_visible()
    expect(chat.get_by_text(markup)).to_have_count(2)
    assert chat.locator("main :is(img, script, [href^=javascript])").count() == 0


def test_a_name_is_a_mention_only_when_picked(chat, workspace):
    chat.keyboard.type("@bot")
    chat.keyboard.press("Escape")
    chat.keyboard.type(" a < b\n@bo\n\n")
    assert actions(workspace, 2) == [("asked", "@bot a < b"), ("asked", f"<@{workspace.given.bot_user_id}>")]


def test_the_list_is_virtual_and_scrolls_back_to_its_start(chat, workspace, bot):
    for number in range(100):
        bot.chat_postMessage(channel=workspace.place.channel, text=f"Message {number}.")
    expect(chat.get_by_text("Message 99.")).to_be_in_viewport()
    assert chat.get_by_role("listitem").count() == 40
    chat.get_by_text("Message 99.").hover()
    first = chat.get_by_text("Message 0.")
    assert eventually(lambda: chat.mouse.wheel(0, -2000) or first.count(), timeout=30)
    assert chat.get_by_text("Message 99.").count() == 0


def test_buttons_ask_first_where_the_bot_says_so_and_menus_report_their_choice(chat, workspace, bot):
    confirm = {"title": plain("Sure?"), "text": plain("Really?"), "confirm": plain("Do it"), "deny": plain("No")}
    options = [{"text": plain(name), "value": name} for name in ("Red", "Blue")]
    elements = [
        {"type": "button", "text": plain("Delete"), "confirm": confirm},
        {"type": "static_select", "placeholder": plain("Colour"), "options": options},
    ]
    bot.chat_postMessage(channel=workspace.place.channel, text="x", blocks=[{"type": "actions", "elements": elements}])
    for answer in ("Not now", "Do it"):
        chat.get_by_role("button", name="Delete").click()
        chat.get_by_role("button", name=answer).click()
    assert actions(workspace, 1) == [("clicked", "Delete")]
    chat.get_by_role("combobox", name="Colour").select_option("Blue")
    assert actions(workspace, 2) == [("clicked", "Delete"), ("chose", "Blue")]
