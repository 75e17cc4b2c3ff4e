"""What counts as seen, and how things are found, in a real browser."""

import pytest

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension import page_content
from onlooker_drivers.screen.keys import chord
from onlooker_drivers.screen.locations import Container, ScreenLocation
from onlooker_drivers.screen.page_reader import take_snapshot
from onlooker_drivers.screen.snapshot import occurrences
from onlooker_steps.screen import matchers
from support.screens import HERE, HIT, screen_of


@pytest.mark.parametrize(
    "html",
    [
        "<p>the <b>se</b>cret\n word</p>",
        "<div style='height:3000px'></div>secret word",
        "<div style='height:50px;overflow:auto'><div style='height:900px'></div>secret word</div>",
        "<div style='visibility:hidden'><p style='visibility:visible'>secret word</p></div>",
        "<div style='display:contents'>secret word</div>",
        "<div style='height:0;overflow:hidden'><p style='position:absolute'>secret word</p></div>",
        "<p style='text-transform:uppercase'>secret word</p>",
        "<span style='margin-right:8px'>secret</span><span>word</span>",
        "<p style='color:transparent;background:red;background-clip:text'>secret word</p>",
        "<style>p::after{content:'secret word'}</style><p></p>",
        "<input value='secret word'>",
        "<input placeholder='secret word'>",
        "<select><option>secret word<option>other</select>",
        "<p style='color:#fff;background:linear-gradient(red,blue)'>secret word</p>",
        "<p style='color:#fff;text-shadow:0 0 2px #000'>secret word</p>",
        "<p style='color:#fff;-webkit-text-stroke:1px #000'>secret word</p>",
        "<p style='color:#bbb'>secret word</p>",
        "<html style='color-scheme:dark'><p style='color:#fff'>secret word</p>",
        "<body style='background:oklch(0.2 0 0);height:0'><p style='color:#fff'>secret word</p>",
        "<svg style='position:absolute'><rect width=300 height=99 /></svg>"
        "<p style='position:relative;color:#fff'>secret word",
        "<style>p::before{content:'';position:absolute;inset:0;background:red;z-index:-1}</style>"
        "<p style='position:relative;color:#fff'>secret word</p>",
        "<body style='background:#000'><iframe srcdoc='<p style=color:#fff>secret word'></iframe>",
        "<p style='pointer-events:none'>secret word</p><div style='position:fixed;inset:0'></div>",
        "<p>secret word</p><div style='position:fixed;inset:0;background:red;opacity:.5'></div>",
        "<div style='position:fixed;inset:0 0 auto;height:99px;background:red'></div>"
        "<p style='margin:300px 0 3000px'>secret word</p><script>scrollTo(0, 280)</script>",
        "<div style='height:99px;overflow:auto'><p style='margin-top:120px'>secret word</div>"
        "<div style='position:relative;height:300px;background:red'></div>",
        "<p>sec&shy;ret&nbsp;word</p>",
        "<body style='overflow:hidden'><p role=dialog>Wait</p><p style='margin-top:3000px'>secret word",
        "<html style='overflow:hidden'><body style='height:90vh;overflow:auto'><p style='margin-top:99em'>secret word",
        "<p>secret word</p><div style='position:fixed;inset:0;background:#0008'></div>",
        "<p style='position:relative'>secret word</p><div style='position:fixed;inset:0;background:red;z-index:-1'>",
        "<iframe srcdoc=\"<iframe srcdoc='secret word'></iframe>\"></iframe>",
        "<p id=h>word</p><script>h.attachShadow({mode:'open'}).innerHTML='secret <slot></slot>'</script>",
    ],
)
def test_text_that_a_person_can_read_is_seen(show, html):
    assert show(html).snapshot(HERE).count("secret word") == 1


@pytest.mark.parametrize(
    "html",
    [
        "<p hidden>secret</p>",
        "<p style='visibility:hidden'>secret</p>",
        "<div style='opacity:0'><p>secret</p></div>",
        "<p style='color:transparent'>secret</p>",
        "<p style='font-size:0'>secret</p>",
        "<p style='transform:scale(0)'>secret</p>",
        "<div style='height:0;overflow:hidden'><p>secret</p></div>",
        "<div style='max-height:0;overflow:auto'><p>secret</p></div>",
        "<p style='position:absolute;width:1px;height:1px;overflow:hidden'>secret</p>",
        "<p style='position:absolute;left:-9999px'>secret</p>",
        "<p style='position:fixed;left:100%'>secret</p>",
        "<body style='overflow:hidden'><p style='position:absolute;left:100%'>secret</p>",
        "<body style='overflow:hidden'><p style='margin-top:3000px'>secret</p>",
        "<p>secret</p><div style='position:fixed;inset:0;background:white'>Page</div>",
        "<p style='clip-path:inset(50%)'>secret</p>",
        "<details><summary>More</summary>secret</details>",
        "<dialog>secret</dialog>",
        "<select><option>other<option>secret</select>",
        "<input type=password value=secret>",
        "<button aria-label=secret title=secret>x</button>",
        "<iframe style='opacity:0' srcdoc='secret'></iframe>",
        "<p style='color:#fafafa'>secret</p>",
        "<div style='background:oklch(0.5 0.1 200)'><p style='color:oklch(0.5 0.1 200)'>secret</p></div>",
        "<input value=secret style='color:#fff'>",
        "<div style='position:relative;margin-top:3000px'>secret"
        "<p style='position:absolute;inset:0;margin:0;background:red;pointer-events:none'></div>",
        "<div style='display:grid'><p style='grid-area:1/1'>secret"
        "<div style='grid-area:1/1;background:red'></div></div>",
        "<style>p::after{content:'';position:absolute;inset:0;background:red}</style>"
        "<p style='position:relative'>secret",
        "<p>secretary</p>",
        "<p id=h>secret</p><script>h.attachShadow({mode:'open'}).innerHTML='no slot'</script>",
    ],
)
def test_text_that_a_person_cannot_read_is_not_seen(show, html):
    snapshot = show(f"<h1>Page</h1>{html}").snapshot(HERE)
    assert (snapshot.count("Page"), snapshot.count("secret")) == (1, 0)


@pytest.mark.parametrize(
    ("html", "is_visible"),
    [
        ("<p>{}</p>", True),
        ("<div style='height:50px;overflow:auto'><div style='height:900px'></div>{}</div>", True),
        ("<div style='display:contents'>{}</div>", True),
        ("<iframe srcdoc='{}'></iframe>", True),
        ("<p id=h></p><script>h.attachShadow({{mode:'open'}}).innerHTML='{}'</script>", True),
        ("<div style='height:0;overflow:hidden'>{}</div>", False),
        ("<p style='position:absolute;left:-9999px'>{}</p>", False),
        ("<details><summary>More</summary>{}</details>", False),
        ("<p>{}</p><div style='position:fixed;inset:0;background:white'>Loading</div>", False),
        ("<iframe style='opacity:0' srcdoc='{}'></iframe>", False),
    ],
)
def test_text_highlights_and_outlines_agree_on_what_is_visible(show, page, html, is_visible):
    screen = show("<h1>Page</h1>" + html.format("<mark><b>secret</b></mark>"))
    assert bool(screen.snapshot(HERE).count("secret")) is is_visible
    assert any(passage.visible for passage in page_content.highlights(page, "mark").passages) is is_visible
    assert any("secret" in line for line in page_content.outline(page, "mark")) is is_visible


def test_words_stand_whole_except_in_scripts_without_spaces():
    assert not occurrences("1 note", "11 notes")
    assert occurrences("保存", "已保存了")
    assert occurrences("(3)", "Notes(3)")
    assert not occurrences("$10", "$10.50 or $10,000")
    assert not occurrences("5 left", "0.5 left, -5 left")
    assert len(occurrences("5", "It is 5. Or 4, 5, 6, or 3-5")) == 3


@pytest.mark.parametrize(
    "html",
    [
        f"<h1>Save</h1><button {HIT}>Save</button><button>Save as</button>",
        f"<button hidden>Save</button><button {HIT}>💾 SAVE…</button>",
        f"<button aria-label=Save {HIT}>💾</button>",
        f"<button {HIT}><svg width=20 height=20><title>Save</title></svg></button>",
        f"<button {HIT}>💾<span style='position:absolute;clip:rect(0 0 0 0)'>Save</span></button>",
        f"<a href=# {HIT}><i aria-hidden=true>disk</i><span style='position:absolute;left:-999px'>Save</span></a>",
        f"<button {HIT}><i title=Save></i></button>",
        f"<p id=l hidden><img alt=Save></p><button aria-labelledby=l {HIT}>x</button>",
        f"<input type=submit value=Save {HIT}>",
        f"<input placeholder=Save><button {HIT}>Save</button>",
        f"<button aria-label=Save>💾</button><button {HIT}>Save</button>",
        f"<button {HIT}>Save <kbd>Ctrl+S</kbd></button>",
        f"<ul><li {HIT}>Save <button>x</button></ul>",
        "<div role=dialog aria-modal=true style='position:fixed;inset:0'>Edit</div>"
        f"<div role=menu style='position:fixed;top:50%'><p role=menuitem {HIT}>Save</p></div>",
        f"<div {HIT}><span>Save</span></div>",
        f"<div role=option {HIT}><div>Save</div><div>Keeps your work</div></div>",
        f"<i data-testid=Save {HIT}>x</i>",
        f"<button data-testid=Save>x</button><button {HIT}>Save</button>",
        f"<a href='#a' {HIT}>Save</a><a href='#a'>Save</a>",
        f"<button>Save</button><dialog id=d><button {HIT}>Save</button></dialog><script>d.showModal()</script>",
        "<iframe srcdoc=\"<button onclick='parent.say(`right`)'>Save</button>\"></iframe>",
        f"<p id=h></p><script>h.attachShadow({{mode:'open'}}).innerHTML=`<button {HIT}>Save</button>`</script>",
        f"<button id=b disabled {HIT}>Save</button><script>setTimeout(() => b.disabled = false, 200)</script>",
    ],
)
def test_a_click_finds_what_a_person_means(show, page, html):
    show(html).click("Save", HERE)
    assert page.evaluate("said") == ["right"]


@pytest.mark.parametrize(
    ("html", "container"),
    [
        (f"<aside><button {HIT}>Go</button></aside>", Container("sidebar")),
        (f"<section><h2>Billing</h2><div><button {HIT}>Go</button></div></section>", Container("region", "Billing")),
        (
            f"<div><div><h3>Billing</h3></div><button {HIT}>Go</button></div><h3>More</h3>",
            Container("region", "Billing"),
        ),
        (f"<fieldset><legend>Billing</legend><button {HIT}>Go</button></fieldset>", Container("region", "Billing")),
        (
            f"<table><tr><td>Ada L<td><button>Go</button><tr><td>Ada<td><button {HIT}>Go</table>",
            Container("row", "Ada"),
        ),
        (f"<div role=dialog aria-label=Tips><button {HIT}>Go</button></div>", Container("dialog", "Tips")),
        (
            f"<div class=modal style='position:fixed'><h2>Tips</h2><button {HIT}>Go</button>",
            Container("dialog", "Tips"),
        ),
    ],
)
def test_a_part_of_the_page_narrows_the_search(show, page, html, container):
    show(f"<button>Go</button>{html}").click("Go", ScreenLocation(within=container))
    assert page.evaluate("said") == ["right"]


@pytest.mark.parametrize(
    ("html", "message"),
    [
        ("<button>Don't save</button><button>Quit</button>", 'The nearest on screen:\n  - the button "Don\'t save"'),
        ("<form aria-label=A><button>Save</button></form><button>Save</button>", 'button "Save", in the region "A"'),
        ("<button disabled>Save</button>", "is disabled"),
        ("<button>Save</button><dialog id=d>Wait</dialog><script>d.showModal()</script>", "behind a dialog"),
        (
            "<button>Save</button><p role=dialog aria-modal=true style='position:fixed;inset:-20px'>Wait",
            "behind a dialog",
        ),
        ("<button>Save</button><div id=veil style='position:fixed;inset:0'></div>", 'covered by <div id="veil"'),
        ("", "the page is blank"),
    ],
)
def test_a_click_that_cannot_be_made_says_why(show, html, message):
    with pytest.raises(ProductFault) as fault:
        show(html, timeout=0.05).click("Save", HERE)
    assert message in str(fault.value)


@pytest.mark.parametrize(
    "html",
    [
        "<label>Name: <input value=old></label>",
        "<label for=n>Name *</label><textarea id=n>old</textarea>",
        "<p id=l>Name</p><div contenteditable aria-labelledby=l>old</div>",
        "<input placeholder=Name>",
        "<label>Town</label><input><label>Name</label><input placeholder=Ada><label>Street</label><input>",
        "<table><tr><td>Name:<td><input><tr><td>Town:<td><input></table>",
        "<label><b>Name</b><small>As in your passport</small><input></label>",
    ],
)
def test_what_was_typed_is_the_fields_value_and_not_text_on_screen(show, html):
    screen = show(html)
    screen.type("Zoë Li", "Name", HERE)
    snapshot = screen.snapshot(HERE)
    assert matchers.has_value("Name", "Zoë Li", HERE).matches(snapshot)
    assert "where it was typed" in matchers.shows("Zoë Li", HERE).find_fault(snapshot)


def test_typing_ends_with_a_real_key_and_can_clear(show, page):
    screen = show("<input aria-label=Find onkeyup='say(this.value)'><input type=date aria-label=Day>")
    screen.type("abc", "Find", HERE)
    screen.type("2026-02-03", "Day", HERE)
    assert page.evaluate("said") == ["abc"]
    screen.type("", "Find", HERE)
    assert [element.value for element in screen.snapshot(HERE).elements] == ["", "2026-02-03"]


@pytest.mark.parametrize(
    "html",
    [
        "<label>Theme <select onchange=\"say('right')\"><option>Light<option>Dark</select></label>",
        f"<fieldset><legend>Theme</legend><label><input type=radio {HIT}>Dark</label></fieldset>"
        "<label><input type=radio>Dark</label>",
        "<button role=combobox aria-label=Theme onclick='l.hidden = false'>Light</button>"
        f"<ul id=l role=listbox hidden><li role=option {HIT}>Dark</ul>",
        "<p>Dark</p><label for=t>Theme</label><div onclick='l.hidden = false'>"
        f"<input id=t role=combobox style='opacity:0'>Light</div><ul id=l hidden><li {HIT}>Dark</ul>",
        "<div role=dialog aria-modal=true><button role=combobox aria-label=Theme>Light</button></div>"
        f"<ul role=listbox><li role=option {HIT}>Dark</ul>",
    ],
)
def test_choosing_works_on_native_and_drawn_lists(show, page, html):
    show(html).choose("Dark", "Theme", HERE)
    assert page.evaluate("said") == ["right"]


@pytest.mark.parametrize(
    "html",
    [
        "<label><input type=checkbox hidden>Sync</label>",
        "<label><input type=checkbox style='opacity:0'>Sync</label>",
        "More<br><input type=checkbox disabled> Save <input type=checkbox> Sync<br><input type=checkbox disabled> Go",
        "<div style='display:flex'><div><b>Sync</b><p>Keeps a copy</div><input type=checkbox></div><p>Other",
        "<button role=switch aria-checked=false onclick='this.ariaChecked = true'>Sync</button>",
    ],
)
def test_drawn_tick_boxes_can_be_ticked(show, html):
    screen = show(html)
    screen.set_ticked("Sync", True, HERE)
    assert matchers.has_ticked("Sync", True, HERE).matches(screen.snapshot(HERE))


def test_a_box_that_ignores_the_click_is_a_fault(show):
    with pytest.raises(ProductFault, match="did not change it"):
        show("<input type=checkbox aria-label=Sync onclick='return false'>", 0.05).set_ticked("Sync", True, HERE)


def test_an_absence_waits_for_text_to_go_and_for_a_busy_page(show):
    check = matchers.does_not_show("error", HERE)
    going = show("<h1>Page</h1><p id=p>Error</p><script>setTimeout(() => p.remove(), 200)</script>")
    assert check.matches(going.snapshot_at_rest(HERE, check.matches, absence=True))
    coming = show("<p id=p aria-busy=true>Page</p><script>setTimeout(() => p.append(' Error'), 1500)</script>")
    assert not check.matches(coming.snapshot_at_rest(HERE, check.matches, absence=True))


def test_a_dialog_is_not_closed_because_its_name_was_cut_short(show):
    snapshot = show("<dialog open><h2>Delete this note?</h2>It cannot be undone.</dialog>").snapshot(HERE)
    assert matchers.has_dialog_closed("Delete", HERE).find_fault(snapshot) == 'the dialog "Delete this note?" is open'


def test_an_absence_is_not_judged_on_a_page_that_is_blank_or_did_not_load(show, context):
    check = matchers.does_not_show("Error", HERE)
    assert check.find_fault(show("<p hidden>App</p>").snapshot(HERE)) == "the page is blank"
    inside = ScreenLocation(within=Container("dialog", "Tips"))
    assert "is not on screen" in check.find_fault(show("<p>App</p>").snapshot(inside))
    with context.new_page() as page:
        page.route("**/*", lambda route: route.fulfill(status=500, body="Oops"))
        page.goto("http://127.0.0.1/")
        assert "status 500" in check.find_fault(take_snapshot(page, 30))


def test_a_strict_content_security_policy_blocks_nothing(context):
    with context.new_page() as page:
        headers = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
        body = "<label><input type=checkbox>Sync</label>"
        page.route("**/*", lambda route: route.fulfill(headers=headers, content_type="text/html", body=body))
        page.goto("http://127.0.0.1/")
        screen_of(page).set_ticked("Sync", True, HERE)
        assert page.is_checked("input")


def test_a_click_or_key_may_close_its_own_window(show, page):
    for act in (lambda screen: screen.click("Close", HERE), lambda screen: screen.press("Escape", HERE)):
        with page.expect_popup() as opened:
            page.evaluate("void window.open()")
        html = "<body onkeydown='window.close()'><button onmousedown='window.close()'>Close</button>"
        screen = show(html, on=opened.value)
        with opened.value.expect_event("close"):
            act(screen)


def test_a_frozen_page_is_reported_and_not_waited_for(context):
    with context.browser.new_context() as other:
        page = other.new_page()
        page.evaluate("void setTimeout(() => { for (;;); })")
        assert "frozen" in eventually(
            lambda: take_snapshot(page, 0.3).problem, lambda said: "frozen" in said, timeout=30
        )


def test_keys_are_read_as_people_write_them(show):
    written = ["ctrl+K", "Cmd + Shift + p", "esc", "Down", "Mod++", "F5", "A"]
    assert list(map(chord, written)) == [
        "Control+k",
        "Meta+Shift+P",
        "Escape",
        "ArrowDown",
        "ControlOrMeta++",
        "F5",
        "A",
    ]
    with pytest.raises(SetupError, match="names no key"):
        show("<p>Page</p>").press("Entre", HERE)
