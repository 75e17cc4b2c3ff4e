"""Windows, views, keys, menus and what an app does outside itself, on Electron."""

import subprocess
from pathlib import Path

from PIL import Image
from Xlib import X

from onlooker_drivers.desktop.x_connection import connect
from support.desktop import on_electron

HERE = Path(__file__).parent
APP = HERE / "native_app"
WHEAT, PALE_BLUE = (245, 222, 179), (204, 221, 238)


def test_each_check_and_each_action_that_cannot_be_done_goes_red(tmp_path):
    project = on_electron(tmp_path, APP, 'window = { title = "Native*" }', step_timeout=3)
    project.add_features(HERE / "native" / "red")
    project.run("--jobs", "3").assert_all_red()


def test_a_sound_app_passes(tmp_path):
    project = on_electron(tmp_path, APP, 'window = { title = "Native*" }')
    project.add_features(HERE / "native" / "green")
    project.write("letter.txt", "Dear Ada")
    project.run("--jobs", "2").assert_passed()


def test_a_main_window_of_views_alone_is_found_and_pictured_whole(tmp_path):
    project = on_electron(tmp_path, APP, 'env = { ONLY_VIEWS = "1" }\nwindow = { shows = "Inner words" }')
    project.feature("""
        Feature: Views
          Scenario: Both
            Given the desktop app is open
            Then I see "Side words"
    """)
    run = project.run()
    run.assert_passed()
    picture = Image.open(run.attachments("Both")["01 At the end"]).convert("RGB")
    assert [picture.getpixel((x, 300)) for x in (100, 400)] == [WHEAT, PALE_BLUE]


def test_an_answer_or_key_that_cannot_be_given_never_passes(tmp_path):
    project = on_electron(tmp_path, APP, "", step_timeout=3)
    project.feature("""
        Feature: Answers
          Background:
            Given the app's Documents folder has a file "a.txt" with "Words"
            And the desktop app is open

          Scenario: A file for a folder
            Given I will pick "a.txt" from the app's Documents folder in the open dialog
            When I click "Pick a folder"
            Then I see "Folder none"

          Scenario: A picker
            Given I will pick "a.txt" from the app's Documents folder in the open dialog
            When I click "Use a picker"
            Then I see "Shopping"

          Scenario: No such key
            When I press "Ctrl+Banana"
            Then I see "Shopping"
    """)
    run = project.run("--jobs", "2")
    assert run.statuses == {"A file for a folder": "failed", "A picker": "broken", "No such key": "broken"}, run.output
    assert "asked for a folder" in run.scenario("A file for a folder")["message"]
    assert "showOpenFilePicker()" in run.scenario("A picker")["message"]


def test_keys_closing_and_webviews_need_no_main_process(tmp_path):
    project = on_electron(tmp_path, APP, "inspect = false")
    project.feature("""
        Feature: No inspector
          Scenario: From outside
            Given the desktop app is open
            When I press "Ctrl+N"
            Then I see "A new one"
            When I click "Add a webview"
            Then I see "Inner words"
            And the "Guest" window is closed
            When I click "Open a form"
            And I close the "Form" window
            Then I see "Half done" in the "Form" window
            When I click "Copy"
            Then the clipboard holds "ABC-123"
    """)
    project.run().assert_passed()


def test_a_display_is_reached_by_the_socket_that_the_app_uses():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "321x200x24", "-nolisten", "tcp", "-nolisten", "unix"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            display = connect(f":{int(xvfb.stdout.readline())}")
            assert display.display.socket.getpeername().startswith(b"\0")
            assert display.screen().width_in_pixels == 321
        finally:
            xvfb.terminate()


def test_on_the_users_display_no_key_shortcut_or_clipboard_is_theirs(tmp_path):
    project = on_electron(tmp_path, APP, "")
    project.feature("""
        Feature: Headed
          Scenario: Keys
            Given the desktop app is open
            When I press "Ctrl+N"
            Then I see "A new one"
            When I press "Ctrl+Alt+K"
            Then I see "Summoned"
            When I type "a" into "Code"
            And I press "b"
            And I press "Enter"
            Then I see "Entered ab"

          Scenario: Clipboard
            Given the desktop app is open
            Then the clipboard holds ""
    """)
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            name = f":{int(xvfb.stdout.readline())}"
            user = connect(name)
            # The user's own program has this shortcut, and would hear a real key.
            key = user.keysym_to_keycode(ord("k"))
            user.screen().root.grab_key(key, X.ControlMask | X.Mod1Mask, False, X.GrabModeAsync, X.GrabModeAsync)
            user.sync()
            project.run("--headed", env={"DISPLAY": name}).assert_passed(skipped=["Clipboard"])
            user.sync()
            assert X.KeyPress not in [user.next_event().type for _ in range(user.pending_events())]
        finally:
            xvfb.terminate()
