"""The same scenario runs twice in one worker. It finds nothing, leaves all that it can, and then finds all of that."""

import os

import pytest

from support.extensions import BACKEND, small_project

PAGE = "plain.html"
KINDS = """
const kinds = (store) => ({
  indexedDB: [() => new Promise((done) => (indexedDB.open("left").onsuccess = done)), async () => (await indexedDB.databases()).length],
  cacheStorage: [() => caches.open("left"), () => caches.has("left")],
  files: [
    async () => (await navigator.storage.getDirectory()).getFileHandle("left", { create: true }),
    async () => !(await (await navigator.storage.getDirectory()).keys().next()).done,
  ],
  ...store,
});
const leave = async (all) => { for (const [write] of Object.values(all)) await write(); };
const found = async (all) => {
  const names = [];
  for (const [name, [, read]] of Object.entries(all)) if (await read()) names.push(name);
  return names;
};
"""  # noqa: E501
IN_THE_PAGE = f"""async (leaving) => {{ {KINDS}
  const count = async () => (await fetch("https://api.example.test/count")).text();
  const all = kinds({{
    localStorage: [() => (localStorage.left = 1), () => localStorage.left],
    sessionStorage: [() => (sessionStorage.left = 1), () => sessionStorage.left],
    cookie: [() => (document.cookie = "left=1; max-age=999"), () => document.cookie],
    name: [() => (window.name = "left"), () => window.name],
    history: [() => history.pushState(1, ""), () => history.length > 2],
    siteWorker: [
      () => navigator.serviceWorker.register("site-worker.js"),
      async () => (await navigator.serviceWorker.getRegistrations()).length,
    ],
    permission: [() => {{}}, async () => (await navigator.permissions.query({{ name: "geolocation" }})).state === "granted"],
  }});
  if (leaving) await leave(all);
  return {{ names: await found(all), count: await count() }};
}}"""  # noqa: E501
WORKER = f"""{KINDS}
const area = (name) => [() => chrome.storage[name].set({{ left: 1 }}), async () => (await chrome.storage[name].get()).left];
const rule = {{ id: 1, action: {{ type: "block" }}, condition: {{ urlFilter: "left" }} }};
const cookie = {{ url: "https://never-visited.example.test/", name: "left" }};
const all = kinds({{
  local: area("local"), sync: area("sync"), session: area("session"),
  global: [() => (globalThis.left = 1), () => globalThis.left],
  alarm: [() => chrome.alarms.create("left", {{ delayInMinutes: 9 }}), () => chrome.alarms.get("left")],
  badge: [() => chrome.action.setBadgeText({{ text: "1" }}), () => chrome.action.getBadgeText({{}})],
  tab: [() => chrome.tabs.create({{ url: "about:blank", active: false }}), async () => (await chrome.tabs.query({{}})).length > 1],
  window: [() => chrome.windows.create({{ focused: false }}), async () => (await chrome.windows.getAll()).length > 1],
  windowSize: [
    async () => chrome.windows.update((await chrome.windows.getAll())[0].id, {{ width: 700 }}),
    async () => (await chrome.windows.getAll())[0].width !== 1280,
  ],
  otherCookie: [() => chrome.cookies.set({{ ...cookie, value: "1" }}), () => chrome.cookies.get(cookie)],
  rule: [
    () => chrome.declarativeNetRequest.updateDynamicRules({{ addRules: [rule] }}),
    async () => (await chrome.declarativeNetRequest.getDynamicRules()).length,
  ],
  optionalPermission: [() => {{}}, () => chrome.permissions.contains({{ permissions: ["contextMenus"] }})],
  ...(chrome.history && {{
    visits: [() => chrome.history.addUrl({{ url: "https://left.test/" }}), async () => (await chrome.history.search({{ text: "left.test" }})).length],
  }}),
}});
globalThis.look = async (leaving) => {{
  if (leaving) await leave(all);
  return {{ names: await found(all), all: Object.keys(all) }};
}};
"""  # noqa: E501
STEPS = f"""
import json, os
from onlooker import then, world

@then("everything is left behind")
def leave(context):
    extension, page = world(context).extension, world(context).screen.page
    look = lambda leaving: [page.evaluate({IN_THE_PAGE!r}, leaving), extension.install().run("look", leaving)]
    before = look(False)
    page.context.grant_permissions(["geolocation"])
    extension.install().run_in_a_page("() => chrome.permissions.request({{ permissions: ['contextMenus'] }})")
    seen = dict(before=before, after=look(True), browser=id(page.context), pid=os.getpid())
    world(context).evidence.add_samples([seen])
    kept.append(page.context)

@then("the worker cannot reach it")
def cannot_reach(context):
    assert world(context).extension.install().run("() => fetch('https://api.example.test/ping').then(() => 0, () => 1)")

kept = []
"""
MANIFEST = {
    "background": {"service_worker": "worker.js"},
    "action": {},
    "host_permissions": ["https://*.example.test/*"],
    "optional_permissions": ["contextMenus"],
}


@pytest.mark.parametrize(("more", "browsers"), [([], 1), (["history"], 2)])
def test_nothing_survives_into_the_next_scenario(tmp_path, more, browsers):
    manifest = {**MANIFEST, "permissions": ["storage", "alarms", "cookies", "declarativeNetRequest", *more]}
    project = small_project(tmp_path, manifest, {"worker.js": WORKER}, services=BACKEND)
    project.write("pages/site-worker.js", "")
    project.write("steps/leaving.py", STEPS.encode())
    steps = f'Given the page "{PAGE}" is open\nThen everything is left behind\nAnd the backend is offline\n'
    steps += "And the worker cannot reach it\n"
    project.feature(f"Feature: Isolation\nScenario: First\n{steps}Scenario: Second\n{steps}")

    project.write("bin/xdg-desktop-menu", f"#!/bin/sh\ntouch {tmp_path}/menu-edited\n").chmod(0o755)

    run = project.run("--jobs", "1", env={"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"})

    run.assert_passed()
    assert not (tmp_path / "menu-edited").exists(), "the person's desktop is left alone"
    looks = [scenario["samples"][0] for scenario in run.scenarios]
    assert len({look["pid"] for look in looks}) == 1
    assert len({look["browser"] for look in looks}) == browsers
    for look in looks:
        (page_before, worker_before), (page_after, worker_after) = look["before"], look["after"]
        assert page_before["names"] == worker_before["names"] == []
        assert len(page_after["names"]) == 10, page_after
        assert worker_after["names"] == worker_after["all"]
        assert page_after["count"] == page_before["count"], "within a scenario the answer is cached"
    assert looks[0]["before"][0]["count"] != looks[1]["before"][0]["count"], "the cache was emptied"
