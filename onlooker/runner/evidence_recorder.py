"""Records one attempt's steps and evidence through allure-behave, so that `allure.attach` works in any step."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from uuid import uuid4

from behave.configuration import Configuration
from behave.model import Step

from onlooker.report.allure_results import AllureResult, attachment_names
from onlooker.report.folder import ALLURE_RESULTS, ResultsFolder
from onlooker.report.record import FAULTS, Attachment, Status, printable, printable_text, printable_tree
from onlooker.report.replay_file import stored_form
from onlooker.runner.allure_internals import AllureScenario
from onlooker.suite.scenarios import SelectedScenario
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.redacted_files import redact_file
from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.replay import Replay

_PICTURES = (Media.PNG, Media.JPEG, Media.SVG)
_MOST_HEADLINES = 3
_FITTED = 'style="max-width:100%;box-sizing:border-box;border:1px solid #8884"'


class _Redacted(bytes):
    """A driver's attachment, which comes back through allure-behave and needs no second look."""


class EvidenceRecorder:
    """Implements `Evidence` for one attempt, and builds its Allure result."""

    def __init__(self, case: SelectedScenario, key: str, config: Configuration, folder: ResultsFolder) -> None:
        self._case, self._key, self._folder = case, key, folder
        self.samples: list[Mapping[str, object]] = []
        self.replays: list[str] = []
        self.notes: dict[str, str] = {}
        self._headlines: list[tuple[str, Media, bytes]] = []
        self._last_picture: list[tuple[str, Media, bytes]] = []
        self._pictures = 0
        self._allure = AllureScenario(case.scenario, config, self._save_attachment)
        self._steps = list(case.scenario.all_steps)

    def attach(self, name: str, body: bytes | str, media: Media, *, headline: bool = False) -> None:
        data = _storable(body, media)
        media_type, extension = media.value
        self._allure.attach(name, _Redacted(data), media_type, extension)
        if media in _PICTURES:
            self._pictures += 1
            self._folder.write(f"screenshots/{self._key}/{self._pictures:02}-{slug(name)}.{extension}", data)
            self._last_picture = [(name, media, data)]
            if headline:
                self._headlines.append((name, media, data))

    def add_samples(self, samples: Sequence[Mapping[str, object]]) -> None:
        self.samples += printable_tree([dict(sample) for sample in samples])

    def add_replay(self, replay: Replay) -> None:
        path = f"replays/{uuid4()}.json"
        self._folder.write(path, json.dumps(stored_form(replay), separators=(",", ":")))
        self.replays.append(path)

    def note(self, name: str, value: str) -> None:
        self.notes[printable(name)] = printable(value)

    def _save_attachment(self, file_name: str, body: bytes | str) -> None:
        self._folder.write(f"{ALLURE_RESULTS}/{file_name}", _storable(body))

    def start_step(self) -> Step:
        step = self._steps.pop(0)
        self._allure.start_step(step)
        return step

    def stop_step(self, status: Status) -> None:
        self._allure.stop_step(status)

    def close(self, status: Status, trace: str = "") -> tuple[AllureResult, list[Attachment]]:
        self.stop_step(status)
        while self._steps:
            self.start_step()
            self.stop_step("skipped")
        # allure-behave leaves out the tags of a Rule.
        self._allure.add_tags(self._case.rule.tags if self._case.rule else [])
        result = printable_tree(self._allure.close())
        # Allure reads `description` as Markdown, and a feature's free text is only text.
        result.pop("description", None)
        result.setdefault("descriptionHtml", self._description(status))
        result["statusDetails"] = {"trace": printable(trace)} if trace else {}
        names = attachment_names(result)
        return result, [Attachment(name=name, path=f"{ALLURE_RESULTS}/{file}") for file, name in names.items()]

    def _description(self, status: Status) -> str:
        """The HTML at the top of the scenario's page, with the main pictures, as Allure folds attachments away."""
        parts = []
        headlines = self._headlines[:_MOST_HEADLINES] if status in FAULTS else []
        for name, media, data in headlines or self._last_picture:
            source = f"data:{media.value[0]};base64,{base64.b64encode(data).decode()}"
            caption = escape(printable(name))
            parts.append(f'<div><b>{caption}</b><br><img src="{source}" alt="{caption}" {_FITTED}></div><br>')
        lines = [*self._case.scenario.description, self._case.location]
        return "".join([*parts, "<p>", "<br>".join(escape(printable(line)) for line in lines), "</p>"])


def _storable(body: bytes | str, media: Media | None = None) -> bytes:
    if isinstance(body, _Redacted):
        return body
    if isinstance(body, bytes):
        return redact_file(body)
    if media is Media.IMAGE_DIFF:
        return body.encode()
    return printable_text(redact_file(body.encode(errors="backslashreplace")).decode()).encode()


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", redact(text).lower())[:50].strip("-")
