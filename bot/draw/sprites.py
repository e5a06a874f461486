"""Small smooth shapes, drawn once at a larger scale and then pasted."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.draw.lettering import font
from bot.draw.palette import GLARE, Ink

Point = tuple[float, float]

_OVERSAMPLE = 4
#: Letters are drawn from one large size and scaled, so that any size costs no further font.
_MASTER_SIZE = 96


class Layer(NamedTuple):
    """A filled polygon or, with a width, a line. Points are in pixels from the sprite's centre."""

    points: Sequence[Point]
    strength: float = 1
    width: float = 0


class Legend(NamedTuple):
    """Text, centred on a point and squeezed if it is wider than its room."""

    text: str
    at: Point
    height: float
    room: float
    strength: float = 0


def placed(points: Iterable[Point], scale: float, degrees: float = 0, at: Point = (0, 0)) -> list[Point]:
    """Points scaled, turned clockwise and moved."""
    cos, sin = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    return [(at[0] + x * cos - y * sin, at[1] + x * sin + y * cos) for x, y in points]


def ahead(distance: float, degrees: float, at: Point = (0, 0)) -> Point:
    """The point at a distance on a compass bearing."""
    angle = math.radians(degrees)
    return at[0] + distance * math.sin(angle), at[1] - distance * math.cos(angle)


@lru_cache(maxsize=128)
def lettered(text: str, bold: bool = True) -> Image.Image:
    """Large text as a mask, cropped to its ink."""
    face = font(_MASTER_SIZE, bold)
    left, top, right, bottom = face.getbbox(text)
    mask = Image.new("L", (int(right - left) + 1, int(bottom - top) + 1))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, face)
    return mask.crop(mask.getbbox())


@cache
def _shades(ink: Ink) -> list[int]:
    return [ink.shade(cover / 255 * GLARE) for cover in range(256)]


def _cover(strength: float) -> int:
    return round(255 * strength / GLARE)


def _trace(draw: ImageDraw.ImageDraw, points: list[Point], fill: int, width: float) -> None:
    draw.line(points, fill, round(width))
    for x, y in points:
        draw.ellipse((x - width / 2, y - width / 2, x + width / 2, y + width / 2), fill)


class Sprite:
    """A shape in one ink. Its smooth edge fades to a dark rim, so it needs no blending with the map."""

    def __init__(self, ink: Ink, layers: Sequence[Layer], legend: Legend | None = None, rim: float = 2):
        self.ink, self.layers, self.legend = ink, layers, legend
        #: From the centre to each side of the image.
        self.reach = math.ceil(
            max(max(abs(x), abs(y)) + layer.width / 2 for layer in layers for x, y in layer.points) + rim
        )
        size = (2 * self.reach * _OVERSAMPLE,) * 2
        cover, outline = Image.new("L", size), Image.new("L", size)
        pen, rim_pen = ImageDraw.Draw(cover), ImageDraw.Draw(outline)
        for layer in layers:
            points = placed(layer.points, _OVERSAMPLE, at=(size[0] / 2, size[1] / 2))
            if layer.width:
                _trace(pen, points, _cover(layer.strength), layer.width * _OVERSAMPLE)
            else:
                pen.polygon(points, _cover(layer.strength))
                rim_pen.polygon(points, 255)
                points.append(points[0])
            _trace(rim_pen, points, 255, (layer.width + 2 * rim) * _OVERSAMPLE)
        if legend:
            _write(cover, legend)
        self.image = cover.reduce(_OVERSAMPLE).point(_shades(ink))
        self.mask = outline.reduce(_OVERSAMPLE).convert("1", dither=Image.Dither.NONE)


def _write(cover: Image.Image, legend: Legend) -> None:
    letters = lettered(legend.text)
    across = min(legend.room, legend.height * letters.width / letters.height)
    letters = letters.resize(
        (math.ceil(across * _OVERSAMPLE), math.ceil(legend.height * _OVERSAMPLE)), Image.Resampling.BILINEAR
    )
    x, y = (round(cover.width / 2 + offset * _OVERSAMPLE) for offset in legend.at)
    cover.paste(_cover(legend.strength), (x - letters.width // 2, y - letters.height // 2), letters)
