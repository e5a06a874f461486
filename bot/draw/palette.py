"""The one palette that every picture is drawn in.

A picture is an 8-bit image of palette indexes from the start, so nothing is ever quantized. Each
colour is a ramp of neighbouring indexes that rises from the dark background. Pillow smooths an edge
by blending pixel values, and a blend of two indexes on one ramp is the right shade between them.
"""

from enum import IntEnum
from functools import lru_cache

Colour = tuple[int, int, int]

DARK = (13, 17, 28)
GROUND_SHADES = 8
#: An ink's ramp rises to its own colour, at strength 1, and then on to white, at strength ``GLARE``.
_INK_SHADES, _PALE_SHADES = 12, 4
GLARE = 1 + _PALE_SHADES / (_INK_SHADES - 1)
#: No colour has this index, so an animation can use it for "as in the frame before".
UNCHANGED = 255


class Tint(IntEnum):
    """A ground colour, as the index where its ramp starts. Grid lines and hex numbers are added to it."""

    SPACE = 0
    REACH = 8
    BELT = 16
    ROCK = 24
    NEBULA = 32
    WISP = 40
    ORBIT = 48
    NIGHT = 56
    DAY = 64
    MARKER = 72


class Ink(IntEnum):
    """A drawing colour, as the index where its ramp starts."""

    WHITE = 80
    GREY = 96
    BLUE = 112
    ORANGE = 128
    GREEN = 144
    PINK = 160
    YELLOW = 176
    PURPLE = 192
    CYAN = 208
    RED = 224

    def shade(self, strength: float = 1) -> int:
        return self + round(strength * (_INK_SHADES - 1))


#: Each ground, and the hex numbers on it.
_TINTS = {
    Tint.SPACE: (DARK, (106, 121, 152)),
    Tint.REACH: ((18, 66, 62), (150, 212, 198)),
    Tint.BELT: ((42, 36, 33), (184, 170, 152)),
    Tint.ROCK: ((92, 80, 68), (214, 202, 186)),
    Tint.NEBULA: ((48, 28, 74), (186, 160, 220)),
    Tint.WISP: ((61, 35, 92), (200, 175, 230)),
    Tint.ORBIT: ((19, 33, 56), (140, 165, 200)),
    Tint.NIGHT: ((25, 55, 94), (160, 192, 226)),
    Tint.DAY: ((38, 84, 132), (186, 214, 240)),
    Tint.MARKER: ((78, 66, 20), (226, 210, 140)),
}
_INKS = {
    Ink.WHITE: (245, 247, 252),
    Ink.GREY: (168, 179, 200),
    Ink.BLUE: (84, 172, 255),
    Ink.ORANGE: (255, 146, 56),
    Ink.GREEN: (84, 216, 132),
    Ink.PINK: (250, 130, 214),
    Ink.YELLOW: (248, 220, 76),
    Ink.PURPLE: (172, 142, 255),
    Ink.CYAN: (84, 228, 232),
    Ink.RED: (255, 104, 108),
}
_TEAM_INKS = tuple(Ink)[2:]
_TEAM_MARKS = "●✚■★◆♥◐♜"


def _ramp(low: Colour, high: Colour, shades: int) -> bytes:
    pairs = list(zip(low, high, strict=True))
    return bytes(round(a + (b - a) * step / (shades - 1)) for step in range(shades) for a, b in pairs)


PALETTE = b"".join(
    [_ramp(*_TINTS[tint], GROUND_SHADES) for tint in Tint]
    + [
        _ramp(DARK, _INKS[ink], _INK_SHADES) + _ramp(_INKS[ink], _INKS[Ink.WHITE], _PALE_SHADES + 1)[3:]
        for ink in Ink
    ]
).ljust(768, b"\0")


#: The teams that ships join when none is named keep their colours from battle to battle.
_USUAL_TEAMS = {"Players": "blue", "Enemies": "orange"}


@lru_cache(maxsize=1024)
def livery(teams: tuple[str, ...], team: int) -> tuple[Ink, str]:
    """A team's colour and mark. A team that is named for a colour gets that colour, if it is free."""
    free = list(_TEAM_INKS)
    inks: dict[int, Ink] = {}
    for index, name in enumerate(teams[: len(free)]):
        if named := [ink for ink in free if ink.name in _USUAL_TEAMS.get(name, name).upper().split()]:
            inks[index] = named[0]
            free.remove(named[0])
    inks.update(zip([index for index in range(len(_TEAM_INKS)) if index not in inks], free, strict=True))
    return inks[team % len(inks)], _TEAM_MARKS[team % len(inks)]
