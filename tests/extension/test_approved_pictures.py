import json
import re

import pytest
from playwright.sync_api import expect

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen.approved_pictures import approved_path
from support.extensions import HERE, small_project
from support.report_page import open_scenario, report_page


@pytest.fixture(scope="module")
def approved(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("looks"), {}, top="step_timeout = 3", extension="quiet = 0.2")
    project.add_features(HERE / "green" / "looks.feature")
    run = project.run("--approve")
    run.assert_passed()
    assert run.report["environment"]["Picture clock"] == "approved by this run, and so not checked"
    return project


def test_an_approved_screen_passes_and_its_picture_is_left_alone(approved):
    pictures = {path: path.read_bytes() for path in (approved.root / "approved").rglob("*.*")}
    assert sorted(path.name for path in pictures) == ["card.png", "clock.png"]
    approved.add_features(HERE / "green" / "looks.feature")
    approved.run().assert_passed()
    assert pictures == {path: path.read_bytes() for path in pictures}


def test_a_changed_screen_goes_red_and_shows_the_difference(approved):
    approved.add_features(HERE / "red" / "looks.feature")
    run = approved.run(html=True)
    run.assert_all_red()
    assert not (approved.root / "approved" / "plain.png").exists()
    for scenario, name in [("Another colour", "clock"), ("Another size", "parts/card")]:
        slider = json.loads(run.attachments(scenario)[f"Difference from {name}"].read_text())
        assert set(slider) == {"expected", "actual", "diff"}
        assert len(set(slider.values())) == 3
        recorded = json.loads((run.results / run.scenario(scenario)["allure"]).read_text())
        assert re.findall("<b>(.*?)</b>", recorded["descriptionHtml"]) == [
            f"{name}: {caption}" for caption in ("what differs, in red", "that part as approved", "that part now")
        ]

    with report_page(run.results / "report.html") as page:
        open_scenario(page, "Another colour")
        description = page.frame_locator("iframe")
        expect(description.get_by_alt_text("clock: what differs, in red")).to_be_in_viewport()
        trace = run.attachments("Another colour")["Playwright trace"].relative_to(run.results)
        expect(description.get_by_text(f"playwright show-trace --port 0 {trace}")).to_be_visible()

    before = (approved.root / "approved/clock.png").read_bytes()
    command = run.scenario("No picture")["message"].splitlines()[-1].split()
    assert command[:3] == ["onlooker", "run", "--approve"]
    assert approved.run(*command[2:]).statuses == {"No picture": "passed"}
    assert (approved.root / "approved" / "plain.png").exists()
    assert (approved.root / "approved/clock.png").read_bytes() == before


@pytest.mark.parametrize("name", ["../outside", "/tmp/outside", "a/../../outside", " "])
def test_a_name_stays_inside_the_folder(tmp_path, name):
    with pytest.raises(SetupError, match="cannot name a picture"):
        approved_path(tmp_path, name)
