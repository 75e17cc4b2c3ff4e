"""The matcher of `nothing looks broken`."""

from collections.abc import Collection, Sequence

from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.breakage import faults_in
from onlooker_drivers.reply.findings import Finding, blamed
from onlooker_drivers.reply.timeline import AnyReply
from onlooker_steps.matchers.check import Check


def looks_unbroken(ignored: Collection[str]) -> Check[Sequence[AnyReply]]:
    def find_fault(replies: Sequence[AnyReply]) -> str | None:
        if not replies:
            return "no reply was due, so nothing was checked"
        lines, frames = [], []
        for number, reply in enumerate(replies, 1):
            found = list(faults_in(reply, ignored))
            which = f"reply {number}: " if len(replies) > 1 else ""
            lines += [f"- {which}{f'[{name}] ' if name else ''}{fault}".replace("\n", "\n  ") for name, fault in found]
            frames += [blamed(fault) for _, fault in found]
        if not lines:
            return None
        hints = dict.fromkeys(hint for reply in replies if not reply.answers for hint in reply.hints)
        listing = "\n".join([f"{counted(len(lines), 'thing')} looked broken:", *lines, *hints])
        return Finding(listing, next(filter(None, frames), None))

    return Check("a reply in which nothing looks broken", find_fault)
