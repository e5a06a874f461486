"""Text on a solid background: a row of cells, with or without a border."""

from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.draw.lettering import CAPITALS, font, width
from bot.draw.palette import Ink


class Cell(NamedTuple):
    text: str
    ink: Ink = Ink.WHITE
    #: Dark letters on the ink, in place of ink on the dark.
    filled: bool = False
    bold: bool = True


class Plate(NamedTuple):
    cells: tuple[Cell, ...]
    size: int
    border: Ink | None = None

    @property
    def height(self) -> int:
        return self.size * 5 // 4

    @property
    def widths(self) -> list[int]:
        padding = self.size // 3 if self.size >= 20 else 3
        return [width(cell.text, self.size, cell.bold) + padding for cell in self.cells]

    @property
    def width(self) -> int:
        return _width(self)

    @property
    def box(self) -> tuple[int, int]:
        return self.width, self.height

    def render(self) -> Image.Image:
        image = Image.new("L", self.box, self.cells[-1].ink)
        draw = ImageDraw.Draw(image)
        baseline = round((self.height + self.size * CAPITALS) / 2)
        left = 1
        for cell, across in zip(self.cells, self.widths, strict=True):
            paper, pen = (cell.ink.shade(), cell.ink) if cell.filled else (cell.ink, cell.ink.shade())
            draw.rectangle((left - 1, 0, left + across, self.height), paper)
            draw.text((left + across // 2, baseline), cell.text, pen, font(self.size, cell.bold), "ms")
            left += across
        if self.border:
            draw.rectangle((0, 0, image.width - 1, image.height - 1), outline=self.border.shade(0.8))
        return image


@lru_cache(maxsize=2048)
def _width(plate: Plate) -> int:
    return sum(plate.widths) + 2


#: Names are some 5 kB each; headings are up to ten times that, and so are kept apart.
_name = lru_cache(maxsize=1000)(Plate.render)
_heading = lru_cache(maxsize=64)(Plate.render)


def plate_image(plate: Plate) -> Image.Image:
    return _name(plate) if plate.width * plate.height <= 8_000 else _heading(plate)
