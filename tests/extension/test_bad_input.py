import json

import pytest

from onlooker_drivers.browser.launch import find_browser, find_light_browser
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.extension.package import opened_package
from onlooker_drivers.extension.shortcuts import read_shortcut, wanted_shortcut
from support.extensions import small_project

ABSENCE = 'Feature: F\nScenario: S\nGiven the page "plain.html" is open\nThen nothing is highlighted\n'


def v3(**more):
    return json.dumps({"manifest_version": 3, **more})


@pytest.mark.parametrize(
    ("files", "path", "said"),
    [
        ({}, "dist", "There is no extension at"),
        ({"dist/chrome/manifest.json": v3()}, "dist", "has no manifest.json. There is one in chrome/"),
        ({"dist/manifest.json": '/* a\nb */ {"a": }'}, "dist", "not valid JSON.*line 2"),
        ({"dist/manifest.json": "[]"}, "dist", "manifest_version"),
        ({"dist/manifest.json": '{"manifest_version": 2}'}, "dist", "Manifest V2"),
        ({"dist/manifest.json": v3(action={"default_popup": "popup.html"})}, "dist", "names popup.html, which is not"),
        ({"dist/manifest.json": v3(content_scripts=[{"js": ["a.js"]}])}, "dist", "names a.js"),
        ({"dist.zip": "text"}, "dist.zip", "cannot be read as a zip"),
    ],
)
def test_a_bad_package_is_refused(project, tmp_path, files, path, said):
    for name, text in files.items():
        project.write(name, text)
    with pytest.raises(SetupError, match=said), opened_package(project.root / path, "path", tmp_path):
        pass


def test_a_manifest_may_have_comments_and_a_query(project, tmp_path):
    text = '\ufeff{"manifest_version": 3, // why\n"homepage_url": "https://a.test/*b*/", "options_page": "/o.html?x#y"}'
    project.write("dist/manifest.json", text)
    project.write("dist/o.html", "<script>chrome.tabs.setZoom(2)</script>")
    with opened_package(project.root / "dist", "path", tmp_path) as package:
        assert package.entry("homepage_url") == "https://a.test/*b*/"
        assert package.unresettable_features == ["zoom"]


@pytest.mark.parametrize(
    ("manifest", "options", "said"),
    [
        ({"manifest_version": 2}, {}, "Move it to Manifest V3"),
        ({"version": "one"}, {}, "did not load the extension"),
        ({}, {"extension": """build = ["{python}", "-c", "exit('no compiler')"]"""}, "no compiler"),
        ({}, {"top": 'browser = "{shell}"'}, "a headless shell cannot run extensions"),
    ],
)
def test_an_absence_check_never_passes_without_the_extension(tmp_path, manifest, options, said):
    shell = find_light_browser()
    if "top" in options and shell == find_browser():
        pytest.skip("there is no headless shell")
    project = small_project(tmp_path, manifest, **{k: v.replace("{shell}", shell) for k, v in options.items()})
    project.feature(ABSENCE)
    project.run().assert_refused(said)


@pytest.mark.parametrize(
    ("written", "reported"),
    [
        ("alt + shift + k", "Alt+Shift+K"),
        ("Command+Shift+Up", "⇧⌘↑"),
        ("Alt+Up", "Alt+Up Arrow"),
        ("Alt+,", "Alt+Comma"),
    ],
)
def test_a_shortcut_is_read_as_people_and_browsers_write_it(written, reported):
    assert wanted_shortcut(written) == read_shortcut(reported)


@pytest.mark.parametrize("keys", ["K", "Hyper+K", "Ctrl+F13", ""])
def test_what_is_no_shortcut_is_refused(keys):
    with pytest.raises(SetupError, match="is no shortcut"):
        wanted_shortcut(keys)
