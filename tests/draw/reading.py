"""Reading a picture from its pixels alone, as a player would."""

import io
import math
from functools import cache
from importlib.resources import files

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageStat

BLUE, ORANGE, WHITE = (84, 172, 255), (255, 146, 56), (245, 247, 252)
GREEN, RED, YELLOW = (84, 216, 132), (255, 104, 108), (248, 220, 76)
REACH = (18, 66, 62)
#: The part of a battle map between its title and its key.
MAP = (0, 44, 1000, 712)


def opened(picture, box=None):
    image = Image.open(io.BytesIO(picture.data)).convert("RGB")
    return image.crop(box) if box else image


def where(image, colour):
    """A mask of the pixels that are exactly this colour."""
    red, green, blue = ImageChops.difference(image, Image.new("RGB", image.size, colour)).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue).point([255] + [0] * 255)


def count(image, colour):
    return where(image, colour).histogram()[255]


def blobs(image, colour, least=20):
    """Each connected patch of a colour as a list of pixels, the largest first."""
    left = {divmod(i, image.width)[::-1] for i, lit in enumerate(where(image, colour).tobytes()) if lit}
    found = []
    while left:
        blob = [left.pop()]
        for x, y in blob:
            touching = left & {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
            left -= touching
            blob += touching
        found.append(blob)
    return sorted((blob for blob in found if len(blob) >= least), key=len, reverse=True)


def middle(pixels):
    return tuple(sum(axis) / len(pixels) for axis in zip(*pixels, strict=True))


def bearing(start, end):
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1])) % 360


def degrees_apart(a, b):
    return abs((a - b + 180) % 360 - 180)


def toward(point, degrees, distance):
    angle = math.radians(degrees)
    return round(point[0] + distance * math.sin(angle)), round(point[1] - distance * math.cos(angle))


def _normalised(mask):
    return mask.crop(mask.getbbox()).resize((12, 18), Image.Resampling.BILINEAR)


@cache
def _model(digit):
    mask = Image.new("L", (80, 100))
    face = ImageFont.truetype(str(files("bot.draw") / "fonts/DejaVuSans.ttf"), 80)
    ImageDraw.Draw(mask).text((5, 0), digit, 255, face, stroke_width=1)
    return _normalised(mask)


def read_number(image, centre):
    """The digits printed within a few pixels of a point on plain space, matched against the font's own."""
    x, y = centre
    mask = image.crop((x - 28, y - 13, x + 28, y + 13)).getchannel("B").point(lambda v: 255 * (v > 95))
    inked = "".join("#" if mask.crop((i, 0, i + 1, 26)).getbbox() else " " for i in range(mask.width))
    number, start = "", 0
    for run in inked.split():
        start = inked.index(run, start)
        glyph = _normalised(mask.crop((start, 0, start + len(run), 26)))
        start += len(run)
        number += min("0123456789", key=lambda d: ImageStat.Stat(ImageChops.difference(glyph, _model(d))).sum)
    return number
