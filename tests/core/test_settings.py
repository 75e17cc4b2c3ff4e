import pytest

from onlooker.settings import load_settings, load_variables
from onlooker_drivers.core.errors import SetupError


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[slack]\ncomand = 'x'", "`slack.comand` is not a setting. Did you mean: command"),
        ("[desktop]\ncomand = 'x'", "Did you mean: command"),
        ("[extension]\nPATH = 'x'", "Did you mean: path"),
        ("[desktop]\ncommand = [1]", "valid string"),
        ("[slak]", "Did you mean: slack"),
        ("[slack.live]\nchanel = 'C1'", "Did you mean: channel"),
        ("[[services]]\ncommand = 'x'\nredy_url = 'http://127.0.0.1'", "Did you mean: ready_url"),
        (
            "[[services]]\ncommand = 'x'\nready_url = 'http://127.0.0.1'\ntargets = ['slak']",
            "should be 'slack', 'desktop', 'extension' or 'web' (it is 'slak')",
        ),
        ("[desktop]", "`desktop.command` is missing"),
        ("[desktop]\ncommand = ''", "`desktop.command`"),
        ("[desktop]\ncommand = 'a \"b'", "No closing quotation"),
        ("[slack]\ncommand = 'npm install && npm start'", "no shell runs it, so && does not work"),
        ("[slack]\nreply_timeout = -1", "greater than 0 (it is -1)"),
        ("[slack]\ncommand = “node bot.js”", "(at line 2, column 11). It has curly quotes"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, said):
    (tmp_path / "onlooker.toml").write_text(text)
    with pytest.raises(SetupError) as refusal:
        load_settings(tmp_path)
    assert said in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(("name", "prefix"), [("onlooker.toml", ""), ("pyproject.toml", "tool.onlooker.")])
def test_settings_as_windows_saves_them_are_found_from_below_with_paths_relative_to_the_file(tmp_path, name, prefix):
    text = f"[{prefix}slack]\r\ncommand = 'node\xa0\"my bot.js\"'\r\ncwd = 'bot'\r\nenv = {{ N = 3, ON = true }}\r\n"
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    settings, root = load_settings(tmp_path / "features" / "deep")
    assert root == tmp_path
    assert settings.slack.command == ("node", "my bot.js")
    assert settings.slack.cwd == tmp_path / "bot"
    assert settings.slack.env == {"N": "3", "ON": "true"}


def test_watch_ignores_what_builds_write(tmp_path):
    desktop = "[desktop]\ncommand = 'x'\ncwd = 'app'\noutputs = ['app/made/deep/main.js', 'elsewhere/x.js']\n"
    (tmp_path / "onlooker.toml").write_text(desktop + "[slack]\n[extension]\npath = 'packed'\nbuild = 'x'")
    settings, _ = load_settings(tmp_path)
    ignored = [path for target, section in settings.configured() for path in target.generated_paths(section)]
    assert ignored == [tmp_path / "app/made", tmp_path / "packed"]


def test_the_environment_wins_over_dotenv(tmp_path, monkeypatch):
    (tmp_path / ".env").write_bytes('export FIRST_ONE = "a b"\r\nSECOND_ONE=file # note\r\n'.encode("utf-8-sig"))
    monkeypatch.setenv("SECOND_ONE", "environment")
    variables = load_variables(tmp_path)
    assert (variables["FIRST_ONE"], variables["SECOND_ONE"]) == ("a b", "environment")


def test_a_run_with_wrong_or_no_settings_is_refused(plain):
    plain.scenarios("Then it passes")
    plain.write("onlooker.toml", "step_timout = 1")
    plain.behave().assert_refused("Did you mean: step_timeout")
    (plain.root / "onlooker.toml").unlink()
    plain.run().assert_refused("onlooker init")
