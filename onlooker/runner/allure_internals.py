"""Every use of allure-behave's undocumented listener. tests/core/test_internals.py fails when it changes."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

import allure_commons
import attr
from allure_behave.listener import AllureListener
from allure_commons.mapping import labels_set, parse_tag
from allure_commons.model2 import Label, Link
from behave.configuration import Configuration
from behave.model import Scenario, Step


class AllureScenario:
    """Builds one scenario's Allure result. Until it is closed, `allure.attach` and `allure.step` add to it."""

    def __init__(self, scenario: Scenario, config: Configuration, save: Callable[[str, bytes | str], None]) -> None:
        """`save` is called with the file name and the body of each attachment."""
        self._save = save
        self._listener = AllureListener(config)
        for plugin in (self._listener, self):
            allure_commons.plugin_manager.register(plugin)
        self._listener.start_scenario(scenario)
        self._result = self._listener.logger.get_test(None)

    @allure_commons.hookimpl  # type: ignore[untyped-decorator]
    def report_attached_data(self, body: bytes | str, file_name: str) -> None:
        self._save(file_name, body)

    @allure_commons.hookimpl  # type: ignore[untyped-decorator]
    def report_attached_file(self, source: str, file_name: str) -> None:
        self._save(file_name, Path(source).read_bytes())

    def attach(self, name: str, body: bytes, media_type: str, extension: str) -> None:
        self._listener.logger.attach_data(uuid4(), body, name=name, attachment_type=media_type, extension=extension)

    def start_step(self, step: Step) -> None:
        self._listener.start_behave_step(step)

    def stop_step(self, status: str) -> None:
        """Does nothing when no step is running."""
        if uuid := self._listener.current_step_uuid:
            self._listener.logger.stop_step(uuid, stop=int(allure_commons.utils.now()), status=status)
            self._listener.current_step_uuid = None

    def add_tags(self, tags: Iterable[str]) -> None:
        """Adds their labels and links. The scenario's own labels take precedence."""
        parsed = [parse_tag(tag, self._listener.issue_pattern, self._listener.link_pattern) for tag in tags]
        own = [label for label in self._result.labels if (label.name, label.value) != ("severity", "normal")]
        self._result.labels = labels_set([each for each in parsed if isinstance(each, Label)] + own)
        self._result.links += [each for each in parsed if isinstance(each, Link)]

    def close(self) -> dict[str, Any]:
        """Returns the result as JSON data. It is not written, as the runner decides its status."""
        self._listener.logger.drop_test(self._result.uuid)
        self._listener.group_context.exit()
        self._listener.stop_session()
        for plugin in (self._listener, self):
            allure_commons.plugin_manager.unregister(plugin)
        return attr.asdict(self._result, filter=lambda _, value: bool(value))
