"""How often each face of the d20 has come up, beside a fair spread."""

import math
from collections.abc import Sequence

from bot.draw.canvas import Canvas
from bot.draw.lettering import width, writable
from bot.draw.palette import Ink
from bot.draw.picture import Picture
from bot.draw.plates import Cell
from bot.rules.text import counted

_SIZE = (1000, 600)
_TOP, _BASE, _RIGHT = 120, 490, 984
_BAND = Ink.GREY.shade(0.2)


def faces_chart(counts: Sequence[int], title: str) -> Picture:
    total = sum(counts)
    fair = total / len(counts)
    # A fair die keeps a face's count within two standard deviations about 19 times in 20.
    swing = 2 * math.sqrt(fair * (1 - 1 / len(counts)))
    step = _tick(max(*counts, fair + swing, 4))
    ticks = range(0, math.ceil(max(*counts, fair + swing, 4) / step) * step + 1, step)
    left = 32 + width(f"{ticks[-1]:,}", 24, False)

    def level(count: float) -> int:
        return round(_BASE - (_BASE - _TOP) * max(0, count) / ticks[-1])

    canvas = Canvas.blank(*_SIZE)
    canvas.write(12, 10, Cell(writable(title, "d20 faces")), 34)
    share = f"{fair:,.1f}".removesuffix(".0")
    summary = (
        f"{counted(total, 'roll')}; a fair share is {share} of each face" if total else "No d20 rolls yet"
    )
    canvas.write(14, 56, Cell(summary, Ink.GREY, bold=False), 26)
    canvas.pen.rectangle((left, level(fair + swing), _RIGHT, level(fair - swing)), _BAND)
    for tick in ticks:
        canvas.pen.line((left, level(tick), _RIGHT, level(tick)), Ink.GREY.shade(0.3))
        canvas.write(left - 6, level(tick) - 15, Cell(f"{tick:,}", Ink.GREY, bold=False), 24, align=1)
    pitch = (_RIGHT - left) / len(counts)
    for face, count in enumerate(counts):
        x = round(left + (face + 0.5) * pitch)
        canvas.write(x, _BASE + 6, Cell(str(face + 1)), 23, align=0.5)
        if count:
            top = min(level(count), _BASE - 2)
            canvas.pen.rectangle((x - pitch * 0.34, top, x + pitch * 0.34, _BASE), Ink.BLUE.shade(0.9))
    if total:
        canvas.pen.line((left, level(fair), _RIGHT, level(fair)), Ink.YELLOW.shade(), 4)
    _key(canvas)
    tally = ", ".join(f"{face}: {count:,}" for face, count in enumerate(counts, 1))
    return canvas.picture("rolls", f"Bar chart of d20 faces. {summary}. {tally}. {title}")


def _tick(highest: float) -> int:
    """A round step that parts the axis in five at most."""
    power = 10 ** max(0, math.floor(math.log10(highest / 5)))
    return next(int(power * step) for step in (1, 2, 5, 10) if power * step * 5 >= highest)


def _key(canvas: Canvas) -> None:
    left, middle = 20, 566
    for shade, half, words in (
        (Ink.BLUE.shade(0.9), 11, "times rolled"),
        (Ink.YELLOW.shade(), 2, "fair share"),
        (_BAND, 11, "where most faces of a fair die fall"),
    ):
        canvas.pen.rectangle((left, middle - half, left + 30, middle + half), shade)
        left += 60 + canvas.write(left + 36, middle - 15, Cell(words, Ink.GREY, bold=False), 24)
