"""The hex grid and its numbers, in the shades of plain space."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw

from bot.draw.camera import Camera, Zoom
from bot.draw.palette import GROUND_SHADES
from bot.draw.sprites import lettered
from bot.rules.hexes import WRAP, Hex

#: Below this half height, lines would blur into a grey wash.
FINEST_GRID = 5
NUMBER_SHADE = GROUND_SHADES - 1
#: Numbers closer than this many pixels would run together.
_NUMBER_SPACING = 52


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
    shade = 2 if zoom.half > 7 else 1.4
    pixels = image.reduce(scale).point([round(cover / 255 * shade) for cover in range(256)]).tobytes()
    return [pixels[start : start + across] for start in range(0, len(pixels), across)]


@lru_cache(maxsize=256)
def outline(zoom: Zoom, hexes: int) -> list[tuple[float, float]]:
    """The corners of a run of hexes down a column, from the centre of the first."""
    east = [(zoom.side / (1 + step % 2), step * zoom.half) for step in range(-1, 2 * hexes)]
    return east + [(-x, y) for x, y in reversed(east)]


def number_size(zoom: Zoom) -> tuple[int, int]:
    """The width and height of two digits."""
    return (28, 18) if zoom.half >= 38 else (25, 17) if zoom.half >= 29 else (22, 16)


def number_lift(zoom: Zoom) -> int:
    """How far above its hex's centre a number is. One that is wider than its hex stands over a dot."""
    return 0 if zoom.every <= 2 else 15


def numbered(camera: Camera) -> tuple[range, range]:
    """The columns and rows whose hexes bear numbers."""
    every = camera.zoom.every
    if every * camera.zoom.half * 2 < _NUMBER_SPACING:
        return range(0), range(0)
    columns, rows = camera.columns(), camera.rows()
    return (
        range(math.ceil(columns.start / every) * every, columns.stop, every),
        range(math.ceil(rows.start / every) * every, rows.stop, every),
    )


@lru_cache(maxsize=32)
def _digit(digit: str, width: int, height: int) -> Image.Image:
    letter = lettered(digit, bold=False)
    across = min(width - 1, round(letter.width * height / letter.height))
    cell = Image.new("L", (width, height))
    cell.paste(letter.resize((across, height), Image.Resampling.LANCZOS), ((width - across) // 2, 0))
    # Thin strokes fade when Discord shrinks the picture.
    return cell.point([min(255, round(cover * 1.3)) for cover in range(256)])


@lru_cache(maxsize=3 * WRAP)
def _pair(number: int, width: int, height: int) -> bytes:
    cell = Image.new("L", (width, height))
    for place, digit in enumerate(f"{number:02}"):
        cell.paste(_digit(digit, width // 2, height), (place * (width // 2), 0))
    return cell.tobytes()


def add_numbers(image: Image.Image, camera: Camera) -> None:
    """Two pastes a column, not two a hex: its own digits down the left, and all the rows' down the right."""
    columns, rows = numbered(camera)
    if not columns or not rows:
        return
    width, height = number_size(camera.zoom)
    pitch, lift = round(2 * camera.zoom.half * camera.zoom.every), number_lift(camera.zoom)
    gap = bytes(width * (pitch - height))

    def strip(numbers: list[int]) -> Image.Image:
        pixels = gap.join([_pair(number % WRAP, width, height) for number in numbers])
        return Image.frombuffer("L", (width, len(pixels) // width), pixels, "raw", "L", 0, 1)

    row_digits = strip(list(rows))
    draw = ImageDraw.Draw(image)
    for column in columns:
        x, y = camera.pixel(Hex.at(column, rows[0]))
        top = y - lift - height // 2
        image.paste(NUMBER_SHADE, (x - width, top), strip([column] * len(rows)))
        image.paste(NUMBER_SHADE, (x, top), row_digits)
        for dot in range(y, y + pitch * len(rows), pitch) if lift else ():
            draw.ellipse((x - 3, dot - 3, x + 3, dot + 3), NUMBER_SHADE)
