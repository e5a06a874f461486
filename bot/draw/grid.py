"""The hex grid and its numbers, in the shades of plain space."""

import math
from collections.abc import Collection
from functools import lru_cache
from itertools import chain

from PIL import Image, ImageDraw

from bot.draw.camera import FINEST_GRID, Camera, Zoom
from bot.draw.palette import GROUND_SHADES
from bot.draw.sprites import lettered
from bot.rules.hexes import WRAP, Hex

NUMBER_SHADE = GROUND_SHADES - 1


def grid(camera: Camera) -> Image.Image:
    zoom = camera.zoom
    if zoom.half < FINEST_GRID:
        return Image.new("L", (camera.width, camera.height))
    across, tall = int(2 * zoom.across), int(2 * zoom.half)
    left = -camera.x % across
    repeats = (left + camera.width) // across + 1
    lines = [(line * repeats)[left : left + camera.width] for line in _tile(zoom)]
    top = -camera.y % tall
    band = b"".join(lines[top:] + lines[:top])
    return Image.frombytes("L", (camera.width, camera.height), band * (camera.height // tall + 1))


@lru_cache(maxsize=32)
def _tile(zoom: Zoom) -> list[bytes]:
    """The pixel rows of the grid's repeat: two columns by one row, from the centre of hex 0000."""
    scale, across, tall = 4, int(2 * zoom.across), int(2 * zoom.half)
    image = Image.new("L", (across * scale, tall * scale))
    draw = ImageDraw.Draw(image)
    for column, depth in ((0, 0), (0, 2), (1, 1), (2, 0), (2, 2)):
        x, y = column * zoom.across, depth * zoom.half
        corners = [((x + dx) * scale, (y + dy) * scale) for dx, dy in outline(zoom, 1)]
        draw.line([*corners, corners[0]], 255, 7 if zoom.half > 15 else 4)
    shade = 2.4 if zoom.half > 7 else 1.6
    return _pixel_rows(image.reduce(scale).point([round(cover / 255 * shade) for cover in range(256)]))


@lru_cache(maxsize=256)
def outline(zoom: Zoom, hexes: int) -> list[tuple[float, float]]:
    """The corners of a run of hexes down a column, from the centre of the first."""
    east = [(zoom.side / (1 + step % 2), step * zoom.half) for step in range(-1, 2 * hexes)]
    return east + [(-x, y) for x, y in reversed(east)]


def number_size(zoom: Zoom) -> tuple[int, int]:
    """The width and height of a hex number."""
    return (56, 18) if zoom.half >= 45 else (44, 15) if 18 <= zoom.half <= 30 else (48, 16)


def number_lift(zoom: Zoom) -> int:
    """How far above its hex's centre a number is. One that is wider than its hex stands over a dot."""
    return 0 if zoom.every <= 2 else 15


def numbered(camera: Camera) -> tuple[range, range]:
    """The columns and rows whose hexes bear numbers."""
    every = camera.zoom.every
    columns, rows = camera.columns(), camera.rows()
    return (
        range(math.ceil(columns.start / every) * every, columns.stop, every),
        range(math.ceil(rows.start / every) * every, rows.stop, every),
    )


@lru_cache(maxsize=64)
def _digit(digit: str, width: int, height: int) -> list[bytes]:
    letter = lettered(digit, bold=False)
    across = min(width - 1, round(letter.width * height / letter.height))
    cell = Image.new("L", (width, height))
    cell.paste(letter.resize((across, height), Image.Resampling.LANCZOS), ((width - across) // 2, 0))
    # Thickened, as thin strokes fade when Discord shrinks the picture; and in four shades, which pack well.
    return _pixel_rows(cell.point([min(3, round(cover / 66)) * 85 for cover in range(256)]))


def _pixel_rows(image: Image.Image) -> list[bytes]:
    pixels = image.tobytes()
    return [pixels[start : start + image.width] for start in range(0, len(pixels), image.width)]


@lru_cache(maxsize=4096)
def _number(column: int, row: int, width: int, height: int) -> bytes:
    digits = (_digit(digit, width // 4, height) for digit in f"{column:02}{row:02}")
    return b"".join(chain.from_iterable(zip(*digits, strict=True)))


def add_numbers(image: Image.Image, camera: Camera, covered: Collection[Hex]) -> None:
    """Number the hexes, but for those where only stray digits would show beside what covers them."""
    columns, rows = numbered(camera)
    zoom = camera.zoom
    width, height = number_size(zoom)
    pitch, lift = round(2 * zoom.half * zoom.every), number_lift(zoom)
    gap, blank = bytes(width * (pitch - height)), bytes(width * height)
    skipped = {(hex.q, hex.row) for hex in covered if not lift}
    draw = ImageDraw.Draw(image)
    for column in columns if rows else ():
        x, y = camera.pixel(Hex.at(column, rows[0]))
        for dot in range(y, y + pitch * len(rows), pitch) if lift else ():
            draw.ellipse((x - 3, dot - 3, x + 3, dot + 3), NUMBER_SHADE)
        if zoom.every % WRAP == 0:
            # Every one of them would read 0000.
            continue
        # Joining bytes is far cheaper than pasting, so a whole column goes on at once.
        pixels = gap.join(
            [
                blank if (column, row) in skipped else _number(column % WRAP, row % WRAP, width, height)
                for row in rows
            ]
        )
        strip = Image.frombuffer("L", (width, len(pixels) // width), pixels, "raw", "L", 0, 1)
        image.paste(NUMBER_SHADE, (x - width // 2, y - lift - height // 2), strip)
