"""Turns the errors of a scenario into its status and message."""

import sysconfig
import traceback
from dataclasses import dataclass

from behave.model import Step

from onlooker.behave_internals import failed_sub_step
from onlooker.report.record import Status, printable
from onlooker.runner.disk_space import explain_write_error
from onlooker_drivers.core.errors import ProductFault, SetupError, Unavailable
from onlooker_drivers.core.text import shorten

_LONGEST_MESSAGE = 20_000
_OUR_PACKAGES = ("onlooker", "onlooker_drivers", "onlooker_steps")


@dataclass(frozen=True)
class Verdict:
    """A status with its reason: for one error, or for a whole attempt."""

    status: Status
    message: str
    trace: str = ""

    @classmethod
    def from_error(cls, error: BaseException, place: str = "") -> "Verdict":
        """`place` names the hook that it came from. A team's hooks and cleanups are set-up, even when they assert."""
        error = _original_error(error)
        said = str(error).strip("\n")
        if isinstance(error, Unavailable):
            return cls("skipped", said)
        trace = "".join(traceback.format_exception(error))
        if isinstance(error, AssertionError) and not place and not _is_our_own_assertion(error):
            return cls("failed", said or f"This was not true: {_last_line(error)}", trace)
        if isinstance(error, OSError) and (no_room := explain_write_error(error)):
            said = no_room
        elif not isinstance(error, SetupError):
            said = f"{type(error).__name__}: {said}".removesuffix(": ")
        return cls("broken", f"{place} raised {said}" if place else said, trace)


def _is_our_own_assertion(error: AssertionError) -> bool:
    """Whether an `assert` failed in Onlooker, or in a library that it called. Its checks go through Hamcrest."""
    if isinstance(error, ProductFault):
        return False
    libraries = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in _OUR_PACKAGES:
            return True
        if package == "hamcrest" or not frame.f_code.co_filename.startswith(libraries):
            break
    return False


def _original_error(error: BaseException) -> BaseException:
    """The sub-step's own error. `context.execute_steps` turns it into an AssertionError, which blames the product."""
    if (step := failed_sub_step(error)) is None:
        return error
    return _original_error(step.exception) if step.exception else SetupError(describe_status(step))


def describe_status(step: Step) -> str:
    return f'The step "{step.name}" is {step.status.normalized_name}.'


def _last_line(error: BaseException) -> str:
    return traceback.extract_tb(error.__traceback__)[-1].line or "an assertion"


def overall(problems: list[Verdict]) -> Verdict:
    """The status of the first fault, as later ones tend to follow from it, with the messages of all."""
    faults = [problem for problem in problems if problem.status != "skipped"] or problems
    if not faults:
        return Verdict("passed", "")
    message = "\n\nAlso: ".join(dict.fromkeys(shorten(fault.message, _LONGEST_MESSAGE) for fault in faults))
    return Verdict(faults[0].status, printable(message), "\n".join(fault.trace for fault in faults).strip())
