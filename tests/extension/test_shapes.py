"""Extensions that are put together in other ways."""

import shutil

from support.extensions import settings, small_project

WORKER = {"background": {"service_worker": "worker.js"}}


def test_a_zip_with_only_a_content_script_and_storage(tmp_path):
    manifest = {"permissions": ["storage"], "content_scripts": [{"matches": ["http://*/*"], "js": ["content.js"]}]}
    script = "chrome.storage.local.get().then(({ word }) => { document.body.append(word); })"
    project = small_project(tmp_path, manifest, {"content.js": script})
    shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "extension")
    shutil.rmtree(tmp_path / "extension")
    project.write("onlooker.toml", settings("packed.zip"))
    project.feature("""
        Feature: Bare
          Scenario: It works
            Given the extension has stored "Aardvark" as "word"
            And the page "plain.html" is open
            Then I see "Aardvark"
          Scenario: It has no button
            When I click the extension's toolbar button
            Then the extension has sent no requests
          Scenario: It has no worker
            When the browser stops the extension's worker
            Then the extension has sent no requests
    """)
    run = project.run("--jobs", "1")
    assert run.statuses["It works"] == "passed", run.output
    assert "has no toolbar button" in run.scenario("It has no button")["message"]
    assert "has no worker" in run.scenario("It has no worker")["message"]


def test_a_slow_worker_with_a_welcome_tab_gets_the_click_on_the_page_under_test(tmp_path):
    """The worker is busy at its start, and only a real click grants activeTab, which is all that it may use."""
    worker = """
        for (const end = Date.now() + 1500; Date.now() < end; );
        chrome.runtime.onInstalled.addListener(() => chrome.tabs.create({ url: "welcome.html" }));
        const greet = (tabId) => chrome.scripting.executeScript({ target: { tabId }, func: () => document.body.append("Hi") });
        chrome.action.onClicked.addListener((tab) => greet(tab.id));
        globalThis.greet = greet;
    """  # noqa: E501
    manifest = {**WORKER, "action": {}, "permissions": ["activeTab", "scripting"]}
    project = small_project(tmp_path, manifest, {"worker.js": worker, "welcome.html": "<title>Welcome</title>Hello"})
    project.feature("""
        Feature: Welcome
          Scenario: Clicked
            Given the page "plain.html" is open
            Then I see "Hello" in the "Welcome" tab
            When I click the extension's toolbar button
            Then I see "Hi"
          Scenario: Not clicked
            Given the page "plain.html" is open
            When I call the extension's test hook "greet"
            Then I see "Hi"
    """)
    run = project.run("--jobs", "1")
    assert run.statuses == {"Clicked": "passed", "Not clicked": "failed"}, run.output
    assert "Cannot access" in run.scenario("Not clicked")["message"]


def test_the_side_panel_that_one_click_opens_is_the_one_judged(tmp_path):
    worker = """
        chrome.action.onClicked.addListener(({ id }) => {
          chrome.sidePanel.setOptions({ tabId: id, path: "right.html" });
          chrome.sidePanel.open({ tabId: id });
        });
    """
    manifest = {**WORKER, "action": {}, "permissions": ["sidePanel"], "side_panel": {"default_path": "wrong.html"}}
    project = small_project(tmp_path, manifest, {"worker.js": worker, "right.html": "Right", "wrong.html": "Wrong"})
    project.feature("""
        Feature: Panel
          Scenario: One click
            Given the page "plain.html" is open
            When I click the extension's toolbar button
            Then I see "Right" in the side panel
    """)
    project.run().assert_passed()


def test_a_worker_that_throws_as_it_starts_fails_even_an_absence_check(tmp_path):
    project = small_project(tmp_path, WORKER, {"worker.js": "undefined.startFault"})
    project.feature("""
        Feature: Dead worker
          Scenario: Nothing happens
            Fails with: The worker worker.js did not start.
            Fails with: startFault
            Then the extension has sent no requests
    """)
    project.run().assert_all_red()
