"""The words after a roll. Whatever may have been meant as part of the roll is refused, not ignored."""

import re
from collections.abc import Mapping

from bot.rules.dice.names import NAME, key
from bot.rules.dice.source import Source
from bot.rules.text import quoted

_HINT = "If it is a comment, put # before it."

# A number (but not “2nd” or a mention), or a stray symbol.
_OPENS_AS_ARITHMETIC = re.compile(r"[^\w<@]*\d(?!\d*(?:st|nd|rd|th)\b)|[)\]}^]")
# An operation in the wrong place, or one from another bot's notation.
_OPENS_AS_NOTATION = re.compile(
    r"(?:[kpd][hl]?|r[roa]?|m[ia]|min|max|c[sf]|i[er]|[etfx])(?: *[<>=]* *[0-9]+\b(?!-\w)| *$)"
    r"|(?:k[hl]|df)\b|d[0-9%]"
)
# A hyphen in a short code (T-65, R2-D2, 3-05L) is no minus; after a whole word (attack-2) it may be.
_ARITHMETIC = re.compile(
    r"(?<!\w)(?:[0-9]+ ?d ?(?:[0-9%]|f\b)|(?<![0-9]-)d[0-9%]|x ?[0-9]+\b"
    r"|(?:[kpd][hl]|r[roa]|m[ia])[<>]?[0-9]+\b|- *\(?[0-9]|(?:plus|minus) [0-9]"
    r"|(?:keep|drop) (?:the )?(?:highest|lowest|[0-9]))|(?<=[a-z]{3})-[0-9]+\b"
    r"|(?:[+*/≤≥≠]|[<>]=?|- )[ (+-]*[0-9]"
)
_ADDED_NAME = re.compile(rf"(?:\+| -) *({NAME.pattern})")
_EDGE = re.compile(r"(?<![^ (])(?:with (?:dis)?adv(?:antage)?|(?:dis)?adv|dis)(?![^ ,.!)])")


def read_comment(source: Source, macros: Mapping[str, str]) -> tuple[str, list[re.Match[str]]]:
    """The rest of the text, and each ``adv`` or ``dis`` taken out of it."""
    line, typed, start = source.line, source.typed, source.at
    if line[start] == "#":
        return typed[start + 1 :].strip(), []
    end = line.find("#", start)
    if end < 0:
        end = len(typed)
    _refuse_notation(source, end, macros)

    edges = list(_EDGE.finditer(line, start, end))
    comment = typed[start:]
    if edges:
        for edge in reversed(edges):
            comment = comment[: edge.start() - start] + comment[edge.end() - start :]
        comment = " ".join(comment.replace("()", "").split()).strip(" ,").removeprefix("#").lstrip()
    return (comment[2:] if comment.startswith((", ", ": ", "; ")) else comment), edges


def _refuse_notation(source: Source, end: int, macros: Mapping[str, str]) -> None:
    line, start = source.line, source.at
    first = line[start]
    if first == ")":
        raise source.error("This bracket was never opened.")
    if (first.isnumeric() and not first.isdecimal()) or _OPENS_AS_ARITHMETIC.match(line, start, end):
        raise source.error(f"An operator such as + is missing before {_word(source, start)}. {_HINT}")
    if (source.glued and first.isalpha() and line[start - 1] != "]") or _OPENS_AS_NOTATION.match(
        line, start, end
    ):
        raise source.error(
            f"{_word(source, start)} does not fit here. Dice may be followed by kh3, dl1, rr1, !, "
            f"x2 or +5, for example. {_HINT}"
        )
    found = _ARITHMETIC.search(line, start, end)
    if found is None and macros:
        added = _ADDED_NAME.finditer(line, start, end)
        found = next((name for name in added if key(name[1]) in macros), None)
    if found:
        raise source.error(
            f"{quoted(source.typed[found.start() : end])} looks like part of the roll, but would not be "
            f"counted. Write all the dice first, as in 4d6kh3[fire]+2. {_HINT}",
            found.start(),
        )


def _word(source: Source, start: int) -> str:
    return quoted(" ".join(source.typed[start:].split()[: 1 if source.line[start].isalnum() else 2]))
