"""Where each ship's token stands, when ships share a hex or the view is too wide to part them."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.draw.camera import Camera
from bot.draw.canvas import Pixel
from bot.draw.scene import Piece
from bot.draw.sprites import ahead

#: Tokens stop shrinking with the hexes here, so that a facing can always be read.
_SMALLEST = 17
_MOST_IN_A_STACK = 3


class Token(NamedTuple):
    piece: Piece
    centre: Pixel
    radius: int


class Stack(NamedTuple):
    centre: Pixel
    radius: int
    tokens: list[Token]
    #: Ships that are here too, and are only counted.
    hidden: list[Piece]


def token_radius(camera: Camera) -> int:
    return max(_SMALLEST, round(camera.zoom.half * 0.9))


def stacks(camera: Camera, pieces: Sequence[Piece]) -> list[Stack]:
    """Group pieces, which come most important first, around the first one that each would cover."""
    radius = token_radius(camera)
    groups: dict[Pixel, list[Piece]] = {}
    for piece in pieces:
        x, y = spot = camera.pixel(piece.pose.hex)
        if camera.zoom.half * 2 < radius * 1.7:
            near = (at for at in groups if (at[0] - x) ** 2 + (at[1] - y) ** 2 < (radius * 1.7) ** 2)
            spot = next(near, spot)
        groups.setdefault(spot, []).append(piece)
    return [_stack(spot, radius, group) for spot, group in groups.items()]


def _stack(centre: Pixel, radius: int, pieces: list[Piece]) -> Stack:
    if len(pieces) == 1:
        return Stack(centre, radius, [Token(pieces[0], centre, radius)], [])
    # One ship of each team comes first, so that no enemy hides in a stack.
    firsts = {piece.team: piece.tag for piece in reversed(pieces)}.values()
    pieces = sorted(pieces, key=lambda piece: piece.tag not in firsts)
    shown = pieces[:_MOST_IN_A_STACK]
    small = max(13, round(radius * (0.7 if len(shown) == 2 else 0.6)))
    tokens = []
    for place, piece in enumerate(shown):
        x, y = ahead(small * (0.8 if len(shown) == 2 else 1), 270 + place * 360 / len(shown), centre)
        tokens.append(Token(piece, (round(x), round(y)), small))
    return Stack(centre, radius, tokens, pieces[_MOST_IN_A_STACK:])
