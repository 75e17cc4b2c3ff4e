"""Finds a button or an option by its label, and returns the action that uses it."""

from collections.abc import Iterable, Sequence

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.text import fold
from onlooker_drivers.slack.model.actions import ChooseOption, ClickButton, ControlAction
from onlooker_drivers.slack.model.timeline import SlackFrame

_WITHOUT_A_DROP_DOWN = ("radio_buttons", "checkboxes")


def find_button(messages: Sequence[SlackFrame], label: str) -> ControlAction:
    """A click on the button, in the first of the messages that has it."""
    clicks = (
        ClickButton(button.label, confirm=button.confirm).in_message(frame.version)
        for frame in messages
        for button in frame.reading.buttons
    )
    return _with_label(clicks, label, "button")


def find_option(messages: Sequence[SlackFrame], label: str) -> ControlAction:
    """A choice of the option, in the first of the messages that has it."""
    choices = []
    for frame in messages:
        menu_index = 0
        for menu in frame.reading.selects:
            choices += [
                ChooseOption(option.label, menu_index=menu_index).in_message(frame.version) for option in menu.options
            ]
            menu_index += menu.type not in _WITHOUT_A_DROP_DOWN
    return _with_label(choices, label, "option")


def _with_label(actions: Iterable[ControlAction], label: str, noun: str) -> ControlAction:
    others = []
    for action in actions:
        if fold(action.label) == fold(label):
            return action
        others.append(f'"{action.label}"')
    raise ProductFault(f'The reply has no {noun} "{label}". It has {", ".join(others) or "none"}.')
