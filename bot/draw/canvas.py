"""An image of palette indexes, and the few things that are drawn on one."""

import io
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.draw.lettering import shorten
from bot.draw.palette import PALETTE, Ink
from bot.draw.picture import ALT_LENGTH, Picture
from bot.draw.plates import Cell, Plate, plate_image
from bot.draw.sprites import Point, Sprite
from bot.rules.text import clip, one_line

Pixel = tuple[int, int]


class Line(NamedTuple):
    points: Sequence[Point]
    ink: Ink
    width: int
    strength: float = 1
    dashed: bool = False

    def runs(self) -> list[Sequence[Point]]:
        """The unbroken stretches. Dashes fall evenly on each leg, so that corners stay sharp."""
        if not self.dashed:
            return [self.points]
        dashes: list[Sequence[Point]] = []
        for (x, y), (to_x, to_y) in pairwise(self.points):
            count = max(1, round(math.hypot(to_x - x, to_y - y) / 20))
            dx, dy = (to_x - x) / count, (to_y - y) / count
            for dash in range(count):
                dashes.append([(x + dx * t, y + dy * t) for t in (dash + 0.2, dash + 0.8)])
        return dashes


class Stamp(NamedTuple):
    sprite: Sprite
    centre: Pixel


class Label(NamedTuple):
    plate: Plate
    corner: Pixel


#: What is drawn over the ground, in the order listed.
Item = Line | Stamp | Label


class Canvas:
    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.pen = ImageDraw.Draw(image)

    @classmethod
    def blank(cls, width: int, height: int) -> "Canvas":
        return cls(Image.new("L", (width, height)))

    def draw(self, *items: Item) -> None:
        for item in items:
            if isinstance(item, Line):
                self._line(item)
            elif isinstance(item, Label):
                self.image.paste(plate_image(item.plate), item.corner)
            else:
                sprite, (x, y) = item
                self.image.paste(sprite.image, (x - sprite.reach, y - sprite.reach), sprite.mask)

    def _line(self, line: Line) -> None:
        runs = line.runs()
        # A dimmer, wider stroke beneath softens the edge at a fraction of the cost of oversampling.
        for width, strength in ((line.width + 2, line.strength * 0.4), (line.width, line.strength)):
            shade, radius = line.ink.shade(strength), width // 2
            for run in runs:
                self.pen.line(run, shade, width)
                for x, y in run[1:-1] if width > 5 else ():
                    self.pen.ellipse((x - radius, y - radius, x + radius, y + radius), shade)

    def write(self, x: int, y: int, cell: Cell, size: int, align: float = 0, room: int | None = None) -> int:
        """Write a line whose top is at ``y``, and return its width. An ``align`` of 0.5 centres it."""
        text = shorten(cell.text, size, room or self.image.width - 32, cell.bold)
        plate = Plate((cell._replace(text=text),), size)
        self.draw(Label(plate, (round(x - plate.width * align), y)))
        return plate.width

    def picture(self, name: str, alt: str) -> Picture:
        """Encode the canvas, which cannot be drawn on afterwards."""
        self.image.putpalette(PALETTE)
        file = io.BytesIO()
        # Higher levels take twice as long or more, for a tenth less.
        self.image.save(file, "PNG", compress_level=3)
        return Picture(f"{name}.png", file.getvalue(), clip(one_line(alt), ALT_LENGTH))
