"""Text under things that styles cannot see into."""

from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from onlooker_drivers.extension import page_content
from onlooker_drivers.screen import pixel_probe
from support.screens import HERE


def png(alpha):
    file = BytesIO()
    Image.new("RGBA", (8, 8), (0, 90, 200, alpha)).save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def canvas(script):
    return f"<canvas id=c class=over></canvas><script>var pen = c.getContext('2d'); {script}</script>"


def under(cover, words="<mark>secret</mark>"):
    return (
        "<style>.over { position: absolute; left: 0; top: 0; width: 200px; height: 60px }</style><h1>Page</h1>"
        f"<div style='position:relative;padding:20px'>{words}{cover}</div>"
    )


FLICKER = "(function draw() { pen.fillStyle = `hsl(${performance.now() / 20} 90% 50%)`; pen.fillRect(0, 0, 300, 150);"
FLICKER += "setTimeout(draw, 10) })()"
VIDEO = "<video id=v class=over style='object-fit:fill' muted autoplay></video><script>"
VIDEO += "{ const c = document.createElement('canvas'), pen = c.getContext('2d'); v.srcObject = c.captureStream();"
VIDEO += "(function draw() { pen.fillRect(0, 0, 300, 150); setTimeout(draw, 30) })() }</script>"
COVERS = {
    "PNG": (f"<img class=over src='{png(255)}'>", False),
    "background picture": (f"<div class=over style='background:url({png(255)})'></div>", False),
    "canvas": (canvas("pen.fillRect(0, 0, 300, 150)"), False),
    "video": (VIDEO, False),
    "SVG": ("<svg class=over><rect width=200 height=60 /></svg>", False),
    "rotated": ("<div class=over style='background:red;rotate:3deg'></div>", False),
    "two halves": (
        "<i class=over style='background:red;width:40px'></i><i class=over style='background:red;left:40px'></i>",
        False,
    ),
    "clear PNG": (f"<img class=over src='{png(0)}'>", True),
    "tinted PNG": (f"<img class=over src='{png(128)}'>", True),
    "confetti": (canvas("pen.fillRect(40, 60, 4, 4)"), True),
    "SVG frame": ("<svg class=over><rect width=200 height=60 fill=none stroke=red /></svg>", True),
    "rotated ribbon": ("<div class=over style='background:red;height:8px;left:20px;rotate:45deg'></div>", True),
    "one half": ("<i class=over style='background:red;width:40px'></i>", True),
}


@pytest.mark.parametrize("name", COVERS)
def test_pixels_decide_for_text_and_highlights_alike(show, page, name):
    cover, is_seen = COVERS[name]
    screen = show(under(cover)).look_for("secret")
    page.wait_for_function("!document.querySelector('video') || v.readyState > 1")
    assert screen.snapshot(HERE).count("secret") == is_seen
    assert [passage.visible for passage in page_content.highlights(page, "mark").passages] == [is_seen]


@pytest.mark.parametrize("alpha", [0, 255])
@pytest.mark.parametrize(
    "layout",
    [
        "<div style='height:3000px'></div>{}",
        "<div style='height:200px;overflow:auto'><div style='height:900px'></div>{}</div>",
        "<p>Top</p><iframe style='margin:90px;padding:30px;height:300px' srcdoc=\"{}\"></iframe>",
        "<html style='filter:invert(1) grayscale(1)'>{}",
    ],
)
def test_it_holds_wherever_the_text_is_and_leaves_the_page_as_it_was(show, page, layout, alpha):
    screen = show(layout.format(under(f"<img class=over src='{png(alpha)}'>"))).look_for("secret")
    assert screen.snapshot(HERE).count("secret") == (not alpha)
    assert page.evaluate("[scrollY, CSS.highlights.size, document.adoptedStyleSheets.length]") == [0, 0, 0]


@pytest.mark.parametrize("alpha", [0, 255])
def test_it_holds_for_what_a_field_shows(show, alpha):
    screen = show(under(f"<img class=over src='{png(alpha)}'>", "<input value=secret size=9>")).look_for("secret")
    assert screen.snapshot(HERE).count("secret") == (not alpha)


LINE = "<p style='position:relative;font:20px monospace;{}'>one two three four five six{}</p>"
PATCH = "<i style='position:absolute;left:7ch;width:7ch;top:-2px;bottom:-2px;background:red'></i>"


@pytest.mark.parametrize(
    ("html", "seen"),
    [
        (LINE.format("", PATCH), "one two four five six"),
        (LINE.format("width:8ch;height:1.2em;overflow:hidden", ""), "one two"),
        (LINE.format("width:10ch;white-space:nowrap;overflow:hidden", ""), "one two three"),
        (LINE.format("width:8ch;height:1.2em;overflow:auto", ""), "one two three four five six"),
        (
            LINE.format("width:8ch;white-space:nowrap;overflow:hidden;text-overflow:ellipsis", ""),
            "one two three four five six",
        ),
    ],
)
def test_only_the_words_that_show_are_seen(show, html, seen):
    snapshot = show(html).snapshot(HERE)
    assert [word for word in ("one", "two", "three", "four", "five", "six") if snapshot.count(word)] == seen.split()


def test_a_canvas_that_is_wiped_shows_the_text_again(show, page):
    screen = show(under(canvas("pen.fillRect(0, 0, 300, 150)"))).look_for("secret")
    assert not screen.snapshot(HERE).count("secret")
    page.evaluate("pen.clearRect(0, 0, 300, 150)")
    assert screen.snapshot(HERE).count("secret")


def test_a_cover_that_keeps_changing_hides_all_the_same(show):
    screen = show(under(canvas(FLICKER))).look_for("secret")
    assert not any(screen.snapshot(HERE).count("secret") for _ in range(5))


def test_no_screenshot_is_taken_for_words_that_nothing_lies_over(show, monkeypatch):
    monkeypatch.delattr(pixel_probe, "window_pixels")
    assert show(under(COVERS["PNG"][0])).look_for("Page").snapshot(HERE).count("Page")
