"""The matcher for approved pictures."""

from onlooker_drivers.core.text import counted
from onlooker_drivers.screen.picture_difference import PictureDifference
from onlooker_steps.matchers.check import Check

_APPROVE = "If the picture in the report is right, approve it with `onlooker run --approve`."


def looks_like(name: str, percent: float) -> Check[PictureDifference]:
    def fault(seen: PictureDifference) -> str | None:
        if seen.approved_size is None:
            return f"no such picture has been approved. {_APPROVE}"
        if seen.size != seen.approved_size:
            sizes = "it is {} by {} pixels, and the picture is {} by {}".format(*seen.size, *seen.approved_size)
            return f"{sizes}. {_APPROVE}"
        if not seen.compared:
            return "the masks cover all of it, so nothing was checked"
        if not seen.area or seen.percent <= percent:
            return None
        area = "between ({}, {}) and ({}, {})".format(*seen.area)
        return f"it differs in {counted(seen.differing, 'pixel')} ({seen.percent:.2f}%), {area}. {_APPROVE}"

    return Check(f'a screen like the approved picture "{name}"' + (f", within {percent:g}%" if percent else ""), fault)
