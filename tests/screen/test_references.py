"""Controls with no label, names from the settings, and pointing at any words."""

import pytest

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.screen.locations import Container, ScreenLocation
from onlooker_steps.screen import matchers
from support.screens import HERE, HIT, element

ICON = "style='width:20px;height:20px'"
NAMES = {"Bin": ".bin", "Editor": "#editor", "Card": ".card"}


@pytest.mark.parametrize(
    ("wording", "html"),
    [
        ('"Save"', f"<button data-tippy-content=Save {ICON} {HIT}></button>"),
        ('"Save"', f"<span title=Save><button {ICON} {HIT}></button></span>"),
        ('"Save"', f"<button aria-describedby=t {ICON} {HIT}></button><p id=t role=tooltip hidden>Save"),
        ('the first "Save"', f"<button hidden>Save</button><button {HIT}>Save</button><button>Save</button>"),
        ('the last "Save" link', f"<a href=#a>Save</a><a href=#b {HIT}>Save</a><button>Save</button>"),
        ("the 2nd button", f"<button></button><button {HIT}></button><button></button>"),
        ("the first tick box", f"<label>A<input type=checkbox hidden {HIT}></label><input type=checkbox>"),
        (
            'the button next to "Milk"',
            f"<div>Eggs<button>x</button></div><div><b>Milk</b><p><button {HIT}>x</button></div>",
        ),
        ('"Bin"', f"<button>Bin</button><div class=bin {ICON} {HIT}></div><div class=bin hidden></div>"),
        ('the last "Bin"', f"<p class=bin>x<p class=bin {HIT}>x"),
    ],
)
def test_a_control_with_no_label_can_be_clicked(show, page, wording, html):
    show(html, names=NAMES).click(element(wording), HERE)
    assert page.evaluate("said") == ["right"]


@pytest.mark.parametrize(
    ("wording", "html", "message"),
    [
        ('"Bin"', "<p class=bin>x<p class=bin>y", "could mean 2 things"),
        ('"Bin"', "<button>Bin</button>", "nothing that shows matches `.bin`"),
        ("the button", "<p>A<button></button><p>B<button></button>", 'a button with no name, next to "B"'),
        ("the third button", "<button>A</button><button>B</button>", "only 2"),
        ('the button next to "Milk"', "<p>Milk<p>Eggs<button>x</button>", 'no such button next to "Milk"'),
        ('"Delete"', "<p>Milk<button></button>", "give it a name under [names]"),
        ('"save"', "<p>Do not save this", "nothing is called"),
    ],
)
def test_nothing_is_picked_by_guessing(show, wording, html, message):
    with pytest.raises(ProductFault) as fault:
        show(html, 0.05, names=NAMES).click(element(wording), HERE)
    assert message in str(fault.value)


def test_a_given_name_can_be_typed_into_seen_and_used_as_a_place(show, page):
    html = f"<div id=editor><input></div><input><button>Go</button><div class=card><button {HIT}>Go</button></div>"
    screen = show(html + "<p>Bin</p><p class=bin hidden>x", names=NAMES)
    screen.type("Hello", "Editor", HERE)
    screen.click("Go", ScreenLocation(within=Container("region", "Card")))
    assert (page.input_value("#editor input"), page.evaluate("said")) == ("Hello", ["right"])
    snapshot = screen.snapshot(HERE)
    assert matchers.shows("Card", HERE).matches(snapshot)
    assert not matchers.does_not_show("Card", HERE).matches(snapshot)
    assert "nothing that shows matches" in matchers.shows("Bin", HERE).find_fault(snapshot)


def test_a_bad_selector_is_the_settings_fault(show):
    with pytest.raises(SetupError, match='no CSS selector: "Bin" = "//div"'):
        show("<p>Page", names={"Bin": "//div"}).snapshot(HERE)


@pytest.mark.parametrize(
    ("wording", "html", "before"),
    [
        ('"cat"', "<p>To concatenate, a cat sits down.", "To concatenate, a "),
        ('"cat"', "<p>cat", ""),
        ('the last "cat"', "<p>One cat and a cat too", "One cat and a "),
        ('"cat"', "<div style='height:60px;overflow:auto'>Top<div style='height:2000px'></div>A cat sits</div>", "A "),
    ],
)
def test_the_pointer_goes_to_the_very_words(show, page, wording, html, before):
    screen = show(
        html + "<script>document.oncontextmenu = document.onmousemove = (event) => {"
        "const at = document.caretRangeFromPoint(event.x, event.y);"
        "window[event.type] = at.startContainer.data.slice(0, at.startOffset); return false }</script>"
    )
    screen.hover(element(wording), HERE)
    assert page.evaluate("mousemove") in (f"{before}c", f"{before}ca")
    screen.right_click(element(wording), HERE)
    assert page.evaluate("contextmenu") in (f"{before}c", f"{before}ca")


def test_words_that_show_twice_are_not_picked_from(show):
    with pytest.raises(ProductFault, match="could mean 2 things"):
        show("<p>One cat and a cat too", 0.05).hover("cat", HERE)


@pytest.mark.parametrize(
    ("html", "act", "message"),
    [
        ("<input type=number aria-label=Age>", lambda screen: screen.type("ten", "Age", HERE), "cannot type into"),
        ("<input type=date aria-label=Day>", lambda screen: screen.type("Monday", "Day", HERE), "Malformed value"),
        (
            "<style>p::after{content:'Drawn'}</style><p>",
            lambda screen: screen.select_text("Drawn", HERE),
            "not as text of the page",
        ),
    ],
)
def test_an_action_that_cannot_be_performed_is_broken_and_not_the_products_fault(show, html, act, message):
    with pytest.raises(SetupError, match=message):
        act(show(html))
