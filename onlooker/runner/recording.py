"""Records one attempt's steps and evidence through allure-behave, so that `allure.attach` works in any step."""

import base64
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from uuid import uuid4

import allure_commons
import attr
from allure_behave.listener import AllureListener
from allure_commons.mapping import labels_set, parse_tag
from allure_commons.model2 import Label, Link
from behave.configuration import Configuration
from behave.model import Step

from onlooker.report.allure_results import AllureResult, attachment_names
from onlooker.report.folder import ALLURE_RESULTS, ResultsFolder
from onlooker.report.record import Attachment, Status, printable, printable_tree
from onlooker.suite.cases import Case
from onlooker_drivers.core.evidence import Media

_PICTURES = (Media.PNG, Media.JPEG, Media.SVG)
_MOST_HEADLINES = 3
_FITTED = 'style="max-width:100%"'


class Recording:
    """The evidence sink of one attempt."""

    def __init__(self, case: Case, key: str, config: Configuration, folder: ResultsFolder) -> None:
        self._case, self._key, self._folder = case, key, folder
        self.samples: list[Mapping[str, object]] = []
        self.notes: dict[str, str] = {}
        self._headlines: list[tuple[str, Media, bytes]] = []
        self._last_picture: list[tuple[str, Media, bytes]] = []
        self._pictures = 0
        self._listener = AllureListener(config)
        for plugin in (self._listener, self):
            allure_commons.plugin_manager.register(plugin)
        self._listener.start_scenario(case.scenario)
        self._result = self._listener.logger.get_test(None)
        self._steps = list(case.scenario.all_steps)

    def attach(self, name: str, body: bytes | str, media: Media, *, headline: bool = False) -> None:
        data = printable(body).encode() if isinstance(body, str) else body
        media_type, extension = media.value
        self._listener.logger.attach_data(uuid4(), data, name=name, attachment_type=media_type, extension=extension)
        if media in _PICTURES:
            self._pictures += 1
            self._folder.write(f"screenshots/{self._key}/{self._pictures:02}-{slug(name)}.{extension}", data)
            self._last_picture = [(name, media, data)]
            if headline:
                self._headlines.append((name, media, data))

    def add_samples(self, samples: Sequence[Mapping[str, object]]) -> None:
        self.samples += printable_tree([dict(sample) for sample in samples])

    def note(self, name: str, value: str) -> None:
        self.notes[printable(name)] = printable(value)

    @allure_commons.hookimpl  # type: ignore[untyped-decorator]
    def report_attached_data(self, body: bytes | str, file_name: str) -> None:
        self._folder.write(f"{ALLURE_RESULTS}/{file_name}", printable(body) if isinstance(body, str) else body)

    @allure_commons.hookimpl  # type: ignore[untyped-decorator]
    def report_attached_file(self, source: str, file_name: str) -> None:
        self.report_attached_data(Path(source).read_bytes(), file_name)

    def start_step(self) -> Step:
        step = self._steps.pop(0)
        self._listener.start_behave_step(step)
        return step

    def stop_step(self, status: Status) -> None:
        self._listener.logger.stop_step(self._listener.current_step_uuid, stop=_now(), status=status)
        self._listener.current_step_uuid = None

    def close(self, status: Status, trace: str = "") -> tuple[AllureResult, list[Attachment]]:
        if self._listener.current_step_uuid:
            self.stop_step(status)
        while self._steps:
            self.start_step()
            self.stop_step("skipped")
        self._listener.logger.drop_test(self._result.uuid)
        self._listener.group_context.exit()
        self._listener.stop_session()
        for plugin in (self._listener, self):
            allure_commons.plugin_manager.unregister(plugin)
        self._add_inherited_tags()
        result = printable_tree(attr.asdict(self._result, filter=lambda _, value: bool(value)))
        # Allure reads `description` as Markdown, and a feature's free text is only text.
        result.pop("description", None)
        result.setdefault("descriptionHtml", self._description(status))
        result["statusDetails"] = {"trace": printable(trace)} if trace else {}
        names = attachment_names(result)
        return result, [Attachment(name=name, path=f"{ALLURE_RESULTS}/{file}") for file, name in names.items()]

    def _add_inherited_tags(self) -> None:
        """allure-behave leaves out the tags of a Rule."""
        tags = self._case.rule.tags if self._case.rule else []
        parsed = [parse_tag(tag, self._listener.issue_pattern, self._listener.link_pattern) for tag in tags]
        own = [label for label in self._result.labels if (label.name, label.value) != ("severity", "normal")]
        self._result.labels = labels_set([each for each in parsed if isinstance(each, Label)] + own)
        self._result.links += [each for each in parsed if isinstance(each, Link)]

    def _description(self, status: Status) -> str:
        """Allure folds attachments away and shows this at once, so it carries the pictures that matter most."""
        parts = []
        headlines = self._headlines[:_MOST_HEADLINES] if status in ("failed", "broken") else []
        for name, media, data in headlines or self._last_picture:
            source = f"data:{media.value[0]};base64,{base64.b64encode(data).decode()}"
            caption = escape(printable(name))
            parts.append(f'<div><b>{caption}</b><br><img src="{source}" alt="{caption}" {_FITTED}></div><br>')
        lines = [*self._case.scenario.description, self._case.location]
        return "".join([*parts, "<p>", "<br>".join(escape(printable(line)) for line in lines), "</p>"])


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:50].strip("-")


def _now() -> int:
    return int(allure_commons.utils.now())
