"""`{things}`: the kinds of element that can be counted, or named to tell two apart."""

from onlooker.vocabulary import parameter_type
from onlooker_drivers.screen.search import FIELD, TICK_BOX, with_role

_KINDS = {
    kind.noun: kind
    for kind in [
        with_role("button", "button"),
        with_role("link", "link"),
        with_role("tab", "tab"),
        with_role("heading", "heading"),
        with_role("image", "img"),
        with_role("row", "row"),
        with_role("list item", "listitem"),
        with_role("menu item", "menuitem", "menuitemcheckbox", "menuitemradio"),
        with_role("option", "option"),
        FIELD,
        TICK_BOX,
    ]
}

parameter_type(
    "things",
    rf"(?:{'|'.join(_KINDS)})s?|tick boxes",
    lambda words: _KINDS[words.lower().replace("boxes", "box").removesuffix("s")],
    f"one or several of: {', '.join(_KINDS)}",
)
