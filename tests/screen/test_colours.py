import pytest

from onlooker_drivers.screen import colours


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        ("dc3545", ["red", "#dc3444"], ["pink", "orange", "light red", "#f00"]),
        ("f8d7da", ["light red", "pink", "light"], ["white", "dark red"]),
        ("198754", ["green", "dark green"], ["blue", "grey"]),
        ("e8f5e9", ["light green"], ["white"]),
        ("0000ee", ["blue"], ["purple"]),
        ("6f42c1", ["purple"], ["blue", "pink"]),
        ("ffc107", ["yellow"], ["red", "brown"]),
        ("fd7e14", ["orange"], ["red", "yellow"]),
        ("8b4513", ["brown"], ["red"]),
        ("64748b", ["grey"], ["blue", "black"]),
        ("1f2937", ["dark grey", "black", "dark"], ["light", "white"]),
        ("ffffff", ["white", "light"], ["grey", "dark"]),
    ],
)
def test_colours_go_by_the_names_that_people_give_them(code, right, wrong):
    colour = tuple(bytes.fromhex(code))
    assert [words for words in right + wrong if colours.is_called(colour, words)] == right
