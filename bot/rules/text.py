"""What people type: names, how they match, and how they stay inert in a message."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rapidfuzz import fuzz, process

from bot.rules import limits
from bot.rules.errors import Refusal

T = TypeVar("T")

#: What phone keyboards substitute for quotes and the minus sign.
STRAIGHT = str.maketrans("‘’‚ʼ´“”„‐‑‒–—―−", "'''''\"\"\"-------")
# Searching for them takes a tenth of the time of translating a name that has none.
_CURLY = re.compile(f"[{''.join(map(chr, STRAIGHT))}]")

# The backslash is first, so that those added for the others are left alone.
_MARKS = "\\*_~|`[]"
_LINE_MARKS = re.compile(r"^(?:[#>]|[-+](?=[\s#]))", re.MULTILINE)
# The places where a zero-width space stops a mention, a link or an invite from coming alive.
_LIVE = re.compile(r"@(?=everyone|here)|<(?=[@#/:]|\w+:)|:(?=//)|discord(?:app)?(?=\.\w)", re.IGNORECASE)
# Control characters, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
# Only Latin-style accents go: in other scripts a combining mark makes another letter.
_IGNORED = re.compile("[\\s\u0300-\u036f]")


def escape(text: str) -> str:
    """Text that Discord shows as typed: no markdown, link or mention."""
    for mark in _MARKS:
        text = text.replace(mark, "\\" + mark)
    return _LIVE.sub("\\g<0>\u200b", _LINE_MARKS.sub(r"\\\g<0>", text))


def plain(markdown: str) -> str:
    """The bot's own markdown as text for a file: marks go, and escaped characters come back."""
    return re.sub(r"\\(.)|\*\*|`|\u200b|-# ", lambda found: found[1] or "", markdown)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(_UNPRINTABLE.sub("", line).split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    """Typed text, short enough to repeat in a refusal."""
    return f"“{clip(one_line(text[: limits.TYPED]), limits.NAME)}”"


def tidy(text: str, what: str, limit: int) -> str:
    """One line in its composed form, or a refusal if that is too long. ``what`` opens the sentence."""
    # Composing takes time by the square of the length, so what cannot come to fit is not composed.
    if len(text) <= limits.TYPED:
        text = unicodedata.normalize("NFC", one_line(text))
    limits.check_length(what, text, limit)
    return text


def clean(text: str, what: str = "name", limit: int = limits.NAME) -> str:
    """A name or label as it is stored, or a refusal."""
    text = tidy(text, f"A {what}", limit)
    if not fold(text):
        raise Refusal(f"The {what} is empty.")
    return text


def fold(name: str) -> str:
    """The form in which names are compared: no case, accents, curly quotes or spacing.

    It reads and gives no more than can be typed, which is more than any name comes to.
    """
    name = name[: limits.TYPED]
    if name.isascii():
        return "".join(name.lower().split())
    if _CURLY.search(name):
        name = name.translate(STRAIGHT)
    letters = unicodedata.normalize("NFKD", name).casefold()
    # One ligature may have become 15 letters.
    return _IGNORED.sub("", letters)[: limits.TYPED]


def read_integer(text: str) -> int | None:
    found = re.fullmatch(r"([+-]?) ?(\d{1,15})", text.translate(STRAIGHT).strip())
    return int(found[1] + found[2]) if found else None


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def figure(number: int) -> str:
    return f"{number:,}".replace("-", "−")


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("x") else "s"
    return f"{number:,} {noun}{ending}"


def listed(items: Iterable[object], last: str = "and", most: int = 8) -> str:
    """``a, b and c``."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def near_misses(typed: str, names: Sequence[str], most: int = 3) -> list[str]:
    found = process.extract(
        typed[: limits.NAME], names, scorer=fuzz.WRatio, processor=fold, limit=most, score_cutoff=70
    )
    return [name for name, _, _ in found]


def matching(typed: str, items: Iterable[T], name: Callable[[T], str]) -> list[T]:
    """The items with exactly that name or, failing that, those whose name contains it."""
    key = fold(typed)
    partial = [item for item in items if key and key in fold(name(item))]
    return [item for item in partial if fold(name(item)) == key] or partial


def pick(typed: str, items: Sequence[T], name: Callable[[T], str], what: str, hint: str = "") -> T:
    """The one item that a typed name means."""
    found = matching(typed, items, name)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"{quoted(typed)} could mean {listed(map(name, found), 'or')}. Which one?")
    near = near_misses(typed, [name(item) for item in items])
    advice = f"Did you mean {listed(near, 'or')}?" if near else hint
    raise Refusal(f"There is no {what} called {quoted(typed)}. {advice}".strip())
