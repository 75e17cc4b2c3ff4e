"""Tells broken markup from ordinary punctuation, in the characters that a parser left as they were.

Every dialect's parser calls this, so the same thing on screen gives the same flaw however it got there.
Each pattern stops at the next marker of its own kind, which keeps the time linear.
"""

import re
from collections.abc import Iterable, Iterator

from onlooker_drivers.reply.document import FlawKind, Node, NodeKind
from onlooker_drivers.reply.markup import foreign_markup
from onlooker_drivers.reply.markup.parse_cache import cache_short_texts
from onlooker_drivers.reply.reading import Dialect

# Each node that the parser recognised is masked by one noncharacter, so that the patterns skip it.
_OTHER, _LINK, _MENTION, _SPAN_EDGE, _ESCAPED = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"
_MASKS = {NodeKind.EMOJI: _OTHER, NodeKind.ESCAPED: _ESCAPED, NodeKind.CODE: _OTHER, NodeKind.LINK: _LINK}
HALF_CHARACTER = "\ufffd"

_CJK = "\u1100-\u11ff\u3040-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
_WORD_START = rf"(?:[\"“‘'(\[「『（$]?[^\W_]|[{_OTHER}{_LINK}{_MENTION}{_SPAN_EDGE}\u2600-\u27bf\U0001f300-\U0001faff])"
_LETTER = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f"  # Latin, Greek and Cyrillic
_NOT_AFTER_A_WORD = rf"(?<![{_LETTER}0-9*_~/\\^)\]}}\u2200-\u22ff])"
_ANY_MARKER = re.compile(rf"[`*_~#|<&\[{_MENTION}{HALF_CHARACTER}]")
_ANY_FOREIGN_MARKER = re.compile(rf"[\\$<{_ESCAPED}]")

_NOT_MARKUP = re.compile(
    r"""
      \([^()\s\dA-Za-z\u3400-\u9fff]{2,12}\)                         # (´･ω･`) and (*^_^*)
    | (?<![\w*])\*{1,2}(?:args|kwargs|kwds|kw|argv|ptr)\b(?!\*)      # *args
    | (?:(?<=[({\[])|(?<=,[ ]))\*{1,2}[a-z_]\w*+(?=[)}\]])           # f(**options)
    | \b(?:int|char|void|float|double|long|const|FILE|struct[ ]\w+)[ ]\*{1,2}\w+(?![\w*])
    | (?<=\d)[ ]\*{1,2}(?=\d)                                        # 2 *3
    | (?<=\S["'%!])\*(?=[\d(])                                       # "-"*20
    | (?<=["“'‘ ])\*[^\W\d_]++-(?![\w*])                             # the root *wed-
    | ^\.\.[ ]_                                                      # a target in reStructuredText
    | (?<=\s)\*(?=\d+\#|\d\d\b)(?=\d+(?:\#|[ ]to\b))                 # dial *123#
    """,
    re.VERBOSE,
)
_CJK_PAIR = re.compile(
    rf"(?<=[{_CJK}])\*{{1,3}}[^\s*][^*]*+(?<!\s)\*{{1,3}}(?![A-Za-z0-9])"
    rf"|(?<![A-Za-z0-9*])\*{{1,3}}[^\s*][^*]*+(?<!\s)\*{{1,3}}(?=[{_CJK}])"
)
_STYLE_PAIR = re.compile(
    rf"{_NOT_AFTER_A_WORD}(?:(\*{{1,3}})(?={_WORD_START})[^*]++(?<![\s/])\1|~~[^\s~][^~]*+(?<!\s)~~"
    r"|(_{1,2})[^\W_]++ [^_]++(?<!\s)\2)(?![A-Za-z0-9])"
)
_CODE_PAIR = re.compile(r"`[^`]+`")
# In Markdown these would have been styled, so what is left there is something else.
_UNSTYLED_PAIR = re.compile(
    rf"(?<![\w*~/\\])([_~])[^\W\d_][^_~]*+(?<!\s)\1(?![\w~/.]\w|\w)"
    rf"|(?<=[{_LETTER}0-9)\]])\*[^\W\d_]{{2}}[^*]*+(?<!\s)\*(?=[.,:;!?]?(?:\s|$))"
)
_MEANT_BACKTICK = re.compile(
    rf"""
      (?<=[{_LETTER}])`(?=[{_LETTER}])                               # don`t, Hawai`i
    | `(?=(?i:(?:[aeiou]\w{{0,12}})?[āēīōū]))                           # `Iolanī
    | (?<=\S[ ])(?:`(?=[ ]+\S)|``?(?=[.,](?:\s|$))) | ^`(?=[ ][-–—:(])  # the ` key
    | (?<=[(\"'“‘])`++(?=[)\"'”’]) | (?<=\w\+)``?(?!\w)               # (`) and Ctrl+`
    | (?<![^\s(])``?[\w{_SPAN_EDGE}][\w {_SPAN_EDGE}.,-]{{0,80}}(?<![ ])''?(?!\w)   # `quoted' as in manuals
    """,
    re.VERBOSE,
)
_WORD_OR_CODE = re.compile(rf"[^\W_]|[{_OTHER}{_LINK}{_MENTION}]")
_NAMED_FENCE = re.compile(rf"(?<=[(\"'“‘]){_ESCAPED}?`{{2,}}+(?=[)\"'”’])|(?<=backticks )`{{3,}}+(?![^\s.,)])")
_OPEN_DOUBLE = re.compile(rf"{_NOT_AFTER_A_WORD}(?:\*{{2,3}}|~~){_WORD_START}")
_OPEN_STAR = re.compile(rf"{_NOT_AFTER_A_WORD}(?<![\w:;=.{_SPAN_EDGE}{_ESCAPED}-])\*{_WORD_START}")
_POINTER = re.compile(
    r"""
    (?: \*(?: [a-z]\w*\.[A-Z] | [^\W_]++_\w | [a-z]++[A-Z]              # *http.Request, *my_type, *myType
            | (?:u?int\d*|float\d+|string|bool|byte|char|void|this|self)(?=[,.;)]|$|[ ](?:and|or|to|as|in|from)\b)
            | (?:const|mut)(?=[ ]\w)
            | [b-zB-HJ-Z](?=[\s,.;)]) | \w++(?=[ ][-+]?=[ ]|[;\[]|->|\+\+) )  # *p, *count = 1
      | \b(?:[Aa]n?|[Tt]he|type|returns?|takes?)[ ]\*[A-Z]\w*+(?=[,.]|[ ](?:to|as|and|or|from|that|which|in|is|for)\b)
    )(?![\w.]{0,60}\*)
    """,
    re.VERBOSE,
)
_ABOUT_STARS = re.compile(
    r"(?i)\b(?:pointers?|dereferenc\w+|asterisks?|wildcards?|unpack\w*)\b|[;{]\s*$"
    r"|\(\*[^*()]++\)|(?-i:\*[A-Z]{3,}+,? \*[A-Z])"  # (*an aside), and a list of *KEYWORDS
)
_FOOTNOTE = re.compile(r"\s*\*[^*]+\.\s*")
# One underscore or tilde before a word is more often a name or "about", so these need a phrase after them.
_OPEN_PHRASE = re.compile(r"(?<![^\s(])(?:(\w+) +)?(?<![^\s(])(_|__(?=[A-Z])|~)([^\W\d_]+):? +([^\W\d_]+)")
_BEFORE_A_NAME = {
    *("the", "a", "an", "call", "calls", "called", "named", "set", "use", "uses", "rename", "and", "or"),
    *("function", "method", "variable", "field", "attribute", "keyword", "symbol", "macro", "module", "folder"),
}
_NOT_A_PHRASE = {
    *("id", "private", "self", "internal", "field", "method", "variable", "function", "folder", "prefix", "suffix"),
    *("in", "for", "and", "or", "with", "from", "as", "on", "which", "that", "through", "attribute", "keyword"),
    *("is", "to", "one", "two", "three", "four", "five", "ten", "half", "seconds", "minutes", "hours", "days"),
}
_PATTERNS = {
    FlawKind.OPEN_LINK: re.compile(
        rf"<(?:{_LINK}|https?:|mailto:)[^<>]*+$|(?<![A-Za-z0-9_\]])\[[^\[\]]++\]\([^()\[\s]*+\s*$"
    ),
    FlawKind.OPEN_MENTION: re.compile(r"<(?:@[UW]|#[CG]|!(?:here|channel|everyone|subteam))[^<>]*+$|<@$"),
    FlawKind.RAW_LINK: re.compile(r"(?<![A-Za-z0-9_\]])\[[^\[\]]++\]\((?:[^()\[\s]|\(\w*\))++(?: \"[^\"]*\")?\)"),
    FlawKind.DOUBLE_ESCAPE: re.compile(r"&(?:amp|lt|gt|quot|apos|#39|#x27|#34);"),
    FlawKind.DOUBLE_WRAP: re.compile(rf"<[@#]?{_MENTION}[>|]|@{_MENTION}|<{_LINK}\|[^<>]*+>"),
    FlawKind.SPLIT_CHARACTER: re.compile(HALF_CHARACTER),
}
_HEADING = re.compile(rf" {{0,3}}{_SPAN_EDGE}?#{{1,6}} +(?!of\b|\d+\s*$|[=:|-])\S")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*---)[ \t|:-]+")
_TABLE_ROW = re.compile(r"\s*\| [^|]+ (?:\| [^|]+ )+\|\s*")
_LANGUAGES = re.compile(
    r"(?i)(?:python3?|py|javascript|jsx?|typescript|tsx?|json[c5l]?|ya?ml|toml|ini|xml|html|s?css|sql|graphql"
    r"|(?:ba|z)?sh|shell|console|powershell|ps1|bat|dockerfile|makefile|hcl|terraform|nginx|diff|http|csv|env"
    r"|c|cpp|c\+\+|csharp|c#|cs|go|golang|rust|rs|java|kotlin|kt|scala|swift|objc|dart|ruby|rb|php|perl|lua|r"
    r"|julia|elixir|erlang|haskell|clojure|groovy|zig|vue|svelte|proto(?:buf)?|solidity|matlab|latex|mermaid"
    r"|markdown|md|te?xt|plaintext)[ \t]*\n"
)


def line(nodes: Iterable[Node], dialect: Dialect) -> Node:
    """A line of these nodes, with its flaws."""
    children = tuple(nodes)
    masked = "".join(_masked(children))
    flaws = _flaws(masked, dialect) if _ANY_MARKER.search(masked) else ()
    if _ANY_FOREIGN_MARKER.search(masked):
        flaws += tuple(foreign_markup.flaws("".join(_outside_code(children))))
    return Node(NodeKind.LINE, children=children, flaws=flaws)


def code_block(text: str, language: str = "", *flaws: FlawKind) -> Node:
    cut = (FlawKind.SPLIT_CHARACTER,) if HALF_CHARACTER in text else ()
    return Node(NodeKind.CODE_BLOCK, text, detail=language, flaws=flaws + cut)


def language_tag(code: str) -> tuple[FlawKind, ...]:
    return (FlawKind.LANGUAGE_TAG,) if _LANGUAGES.match(code) else ()


def _masked(nodes: tuple[Node, ...]) -> Iterator[str]:
    for node in nodes:
        if node.kind is NodeKind.TEXT:
            yield node.text
        elif node.kind in (NodeKind.BOLD, NodeKind.ITALIC, NodeKind.STRIKE):
            yield from (_SPAN_EDGE, *_masked(node.children), _SPAN_EDGE)
        else:
            yield _MASKS.get(node.kind, _MENTION)
            if HALF_CHARACTER in node.shown and node.shown != HALF_CHARACTER:
                yield HALF_CHARACTER
            if node.kind is NodeKind.LINK and node.text.endswith("*"):
                yield "*"


def _outside_code(nodes: tuple[Node, ...]) -> Iterator[str]:
    for node in nodes:
        if node.children:
            yield from _outside_code(node.children)
        else:
            yield node.text if node.kind in (NodeKind.TEXT, NodeKind.ESCAPED) else _OTHER


@cache_short_texts(entries=1024, longest=4000)
def _flaws(masked: str, dialect: Dialect) -> tuple[FlawKind, ...]:
    masked = _NAMED_FENCE.sub(_ESCAPED, masked)
    rest = _NOT_MARKUP.sub(_ESCAPED, masked)
    found = [FlawKind.OPEN_FENCE] if "```" in masked else list(_marker_flaws(rest, dialect))
    found += [kind for kind, pattern in _PATTERNS.items() if pattern.search(masked)]
    if dialect is not Dialect.MARKDOWN and _HEADING.match(masked):
        found.append(FlawKind.RAW_HEADING)
    # In Markdown a row is the start of a table whose rule has yet to come.
    if _TABLE_RULE.fullmatch(masked) or (dialect is not Dialect.MARKDOWN and _TABLE_ROW.fullmatch(masked)):
        found.append(FlawKind.RAW_TABLE)
    return tuple(dict.fromkeys(found))


def _marker_flaws(text: str, dialect: Dialect) -> Iterator[FlawKind]:
    pairs = [(_CJK_PAIR, FlawKind.CJK_EMPHASIS), (_STYLE_PAIR, FlawKind.RAW_BOLD)]
    text = _MEANT_BACKTICK.sub(_ESCAPED, text)
    if dialect is not Dialect.MARKDOWN:
        pairs = [(_CODE_PAIR, FlawKind.RAW_BOLD), *pairs, (_UNSTYLED_PAIR, FlawKind.RAW_BOLD)]
    for pattern, kind in pairs:
        text, count = pattern.subn(_OTHER, text)
        if count:
            yield kind
    # Among punctuation only, a backtick is a key's name or part of a drawing.
    if any(_WORD_OR_CODE.search(word) or not word.strip("`") for word in text.split() if "`" in word):
        yield FlawKind.OPEN_CODE
    if _opens_with_a_star(text) or _OPEN_DOUBLE.search(text) or _opens_a_phrase(text, dialect):
        yield FlawKind.OPEN_EMPHASIS


def _opens_with_a_star(text: str) -> bool:
    if "*" not in text or _FOOTNOTE.fullmatch(text) or _ABOUT_STARS.search(text):
        return False
    return bool(_OPEN_STAR.search(_POINTER.sub(_ESCAPED, text)))


def _opens_a_phrase(text: str, dialect: Dialect) -> bool:
    return ("_" in text or "~" in text) and any(
        before.lower() not in _BEFORE_A_NAME
        and _NOT_A_PHRASE.isdisjoint(words)
        and not (len(words[0]) > 1 and words[0].isupper())
        and (marker != "~" or dialect is not Dialect.MARKDOWN)
        for before, marker, *words in _OPEN_PHRASE.findall(text)
    )
