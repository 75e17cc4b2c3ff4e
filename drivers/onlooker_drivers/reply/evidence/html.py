"""Writes HTML and SVG in which a product's text stays text."""

from html import escape

from onlooker_drivers.reply.markup.parsed import readable


def tag(name: str, classes: str = "", inner: str = "", /, **attributes: object) -> str:
    """An element around the HTML `inner`. None and False attributes are left out; `data_x` becomes `data-x`."""
    pairs = {"class": classes or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in pairs.items()
        if value is not None and value is not False
    )
    return f"<{name}{written}>" if name == "input" else f"<{name}{written}>{inner}</{name}>"


def escape_text(text: str) -> str:
    """Untrusted text as HTML, with lone surrogates replaced so that it can be encoded."""
    return escape(readable(text))
