"""Finds notation that Markdown does not draw: a backslash and n, LaTeX and HTML. Talk about it is let through.

Every pattern is bounded or stops at its own next marker, which keeps the time linear.
"""

import re
from collections.abc import Iterator

from onlooker_drivers.reply.document import FlawKind

_QUOTED = re.compile(r"\"[^\"]*+\"|(?<!\w)[bfru]?'[^']*+'(?!\w)|“[^“”]*+”|«[^«»]*+»|「[^「」]*+」")
_WINDOWS_PATH = re.compile(r"(?:(?<!\w)[A-Za-z]:|%\w{1,40}%|(?<![^\s(])(?:\.{1,2}|~|\\)|\bHK[A-Z_]{2,20})\\\S*+")

_BREAK = r"(?:\\r)?\\n"
_ESCAPED_NEWLINE = re.compile(
    rf"""
      (?<=[.!?:。！？：]){_BREAK}(?!(?:eq?|u|abla|ot|otin|ewline)\b)         # after a sentence
    | (?<=[^\W\d]{{2}},)\\n(?!eq?\b)[^\W\d]+[ ]                              # after a comma
    | (?<=\w[.!?:][ ]){_BREAK}(?=\\n|[ ]?[A-Z])
    | (?<=[^\W_]){_BREAK}{_BREAK}                                           # an empty line
    | \\n(?:[-*•\#]{{1,6}}|\d{{1,2}}[.)])[ ]\S                              # before an item or a heading
    | \\n[A-ZА-Я][a-zа-я ]                                                  # before a sentence
    | (?<=[\w,])\\n(?:[bcdfhjklmnqrsw][a-z]|t[hwo]|[\u0400-\u04ff\u3040-\u9fff\uac00-\ud7af])  # no word starts so
    """,
    re.VERBOSE,
)
_ABOUT_NEWLINES = re.compile(r"(?i)new ?line|line[ -](?:break|feed|end)|escape|backslash|regex|\bprintf?\b|改行|换行")
_MOST_NEWLINES_IN_TALK = 2
_LINE_OF_CODE = re.compile(r"\s*+(?:[\w.$]++(?:\(| [+.]?= )|echo )")

_LATEX_COMMAND = re.compile(
    r"\\(?:[dt]?frac|sqrt|text(?:bf|it|rm)?|math(?:bb|bf|cal|rm)|operatorname|boxed|binom|overline|hat|vec|begin|end)\{"
    r"|\\(?:sum|prod|int|lim|log)_|\\left[(\[|]"
    r"|(?<![A-Za-z]{2})\\(?:times|cdot|div|pm|approx|[lgn]eq|equiv|infty|[lc]dots|[Rr]ightarrow|partial|nabla"
    r"|alpha|beta|gamma|[Dd]elta|epsilon|theta|lambda|mu|pi|rho|sigma|phi|omega)(?![A-Za-z\\])"
)
_LATEX_DELIMITED = re.compile(
    r"(?<![A-Za-z0-9$])(?:\$\$([^$]++)\$\$|\$(?!\s)([^$]++)(?<![\s(/])\$)(?![A-Za-z0-9$({<])"
    r"|\\\(((?:[^\\]|\\[A-Za-z])++)\\\)|\\\[((?:[^\\]|\\[A-Za-z])++)\\\]"
)
_FORMULA = re.compile(r"^\s*[A-Za-z](?:\([a-z]\))?\s*$|\\[A-Za-z]|[\w)}]\^|\b[A-Za-z]_[\w{]|[\w)] ?[=+<>] ?[\w(-]|^O\(")
_WORDS = re.compile(r"(?<![\\{\w])[^\W\d_]{2,}+ [^\W\d_]{3}")
_DISPLAY_DELIMITERS = ("$$", "\\[")
_ABOUT_LATEX = re.compile(r"(?i:\b(?:la|ka)tex\b|mathjax)|\bTeX\b|\\documentclass|\\usepackage")
_NAMES_A_COMMAND = re.compile(r"(?i)\b(?:commands?|macros?|delimiters?|regex|regular expression)\b")

_TAG_NAME = (
    r"(?:[abipsu]|strong|em|su[bp]|span|div|code|pre|[uo]l|li|h[1-6]|table|t[rdh]|blockquote|details|summary|font"
    r"|center|small|mark|del|kbd)"
)
_HTML = re.compile(
    rf"</{_TAG_NAME}>|<[bh]r ?/?>|<(?:{_TAG_NAME}|img) (?:href|src|style|class)=|^\s*<(?:p|li|h[1-6])>\w", re.IGNORECASE
)
_TAG_AS_A_WORD = re.compile(r"(?:(?<=[\w,] )|^)</?\w+ ?/?>(?=,? [a-z]|[.,?](?:\s|$))|\(</?\w+ ?/?>\)")
_TAG_PAIR = re.compile(r"<(\w+)>(?! and | or |, )[^<]++</\1>")
_BREAK_IN_PROSE = re.compile(r"[^<]*[^\s<](?:<br ?/?>)++[^\s<.,][^<]*+(?:<br ?/?>[^<]*+)*+", re.IGNORECASE)
_ABOUT_HTML = re.compile(
    r"(?i)(?<![a-z./])(?:x?html|xml|jsx|svg)(?![a-z])|<(?:body|head|script|template|form|input|button|\?php|div id)\b"
    r"|<div\b[^<>]*+>\n[ \t]++<div"
)
_NAMES_A_TAG = re.compile(r"(?i)\b(?:tags?|elements?|markup|тег\w*)\b|タグ|标签")

_SUBJECTS = {FlawKind.RAW_LATEX: _ABOUT_LATEX, FlawKind.RAW_HTML: _ABOUT_HTML}


def flaws(prose: str) -> Iterator[FlawKind]:
    """The flaws in what one line shows outside code."""
    if "\\" in prose:
        prose = _WINDOWS_PATH.sub(" ", prose)
    if "\\n" in prose and _has_escaped_newline(prose):
        yield FlawKind.ESCAPED_NEWLINE
    if ("\\" in prose or "$" in prose) and _has_latex(prose):
        yield FlawKind.RAW_LATEX
    if "<" in prose and _has_html(prose):
        yield FlawKind.RAW_HTML


def subjects(source: str) -> set[FlawKind]:
    """The notations that a whole field talks about, and so may show."""
    return {kind for kind, name in _SUBJECTS.items() if name.search(source)}


def is_broken_by_tags(prose: str) -> bool:
    """Whether a line's only tags are <br> between sentences, which is no example even in an answer about HTML."""
    return bool(_BREAK_IN_PROSE.fullmatch(prose))


def _unquoted(prose: str) -> str:
    """The line without the strings that it quotes. A line that is one string, as JSON writes it, quotes nothing."""
    return prose if _QUOTED.fullmatch(prose) else _QUOTED.sub('""', prose)


def _has_escaped_newline(prose: str) -> bool:
    if _LINE_OF_CODE.match(prose):
        return False
    found = len(_ESCAPED_NEWLINE.findall(_unquoted(prose)))
    return found > (_MOST_NEWLINES_IN_TALK if _ABOUT_NEWLINES.search(prose) else 0)


def _has_latex(prose: str) -> bool:
    if _NAMES_A_COMMAND.search(prose):
        return False
    if prose.strip() in _DISPLAY_DELIMITERS or _LATEX_COMMAND.search(prose):
        return True
    between = ("".join(groups) for groups in _LATEX_DELIMITED.findall(_unquoted(prose)))
    return any(_FORMULA.search(each) and not _WORDS.search(each) for each in between)


def _has_html(prose: str) -> bool:
    prose = _unquoted(prose)
    if not _HTML.search(prose if _TAG_PAIR.search(prose) else _TAG_AS_A_WORD.sub("", prose)):
        return False
    return not _NAMES_A_TAG.search(prose) or is_broken_by_tags(prose)
