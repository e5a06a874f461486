"""The bundled font: what it can write, and how wide that is."""

import unicodedata
from functools import lru_cache
from importlib.resources import as_file, files

from PIL import ImageFont

from bot.rules.text import one_line

#: The height of a capital or a digit, as a share of the font size.
CAPITALS = 0.73


@lru_cache(maxsize=48)
def font(size: int, bold: bool = True) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    with as_file(files("bot.draw") / "fonts" / name) as path:
        # The basic layout is the faster one, and the only one that every installation has.
        return ImageFont.FreeTypeFont(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=8192)
def width(text: str, size: int, bold: bool = True) -> int:
    return round(font(size, bold).getlength(text))


@lru_cache(maxsize=4096)
def _has(character: str) -> bool:
    # The basic layout would write right-to-left scripts backwards.
    if unicodedata.bidirectional(character) in ("R", "AL"):
        return False
    glyph, missing = (bytes(font(12).getmask(c)) for c in (character, "\uffff"))
    return glyph != missing


@lru_cache(maxsize=4096)
def writable(text: str, instead: str | None = None) -> str:
    """The text less what the font lacks; or ``instead``, if given, when that would lose any letter."""
    text = one_line(text)
    kept = " ".join("".join(filter(_has, text)).split())
    if instead is not None and (not kept or any(c.isalnum() and not _has(c) for c in text)):
        return instead
    return kept


@lru_cache(maxsize=4096)
def shorten(text: str, size: int, room: int, bold: bool = True) -> str:
    """Cut text to a width in pixels. A closing number is kept, since it tells sister ships apart."""
    measure = font(size, bold).getlength
    if measure(text) <= room:
        return text
    stem = text.rstrip("0123456789")
    end = "…" + text[len(stem) :][-3:]
    stem = stem[: room * 4 // size]
    while stem and (over := measure(stem + end) - room) > 0:
        stem = stem[: -max(1, int(over / size))].rstrip()
    return stem + end


def wrap(text: str, size: int, room: int) -> list[str]:
    """Lines of plain type that each fit a width."""
    lines: list[str] = []
    for word in text.split():
        if lines and font(size, False).getlength(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(shorten(word, size, room, False))
    return lines
