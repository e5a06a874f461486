"""A whole fight as an animated GIF."""

from collections.abc import Iterator, Sequence

from PIL import GifImagePlugin, Image, ImageChops

from bot.draw.battlemap import SIZE, paint
from bot.draw.camera import Bounds
from bot.draw.framing import LEGIBLE, Panel, frame, half_height, subject, whole
from bot.draw.palette import PALETTE, UNCHANGED
from bot.draw.picture import ALT_LENGTH, Picture
from bot.draw.scene import Scene
from bot.rules.text import clip, counted, one_line

_MOST_FRAMES = 120
_FRAME_MS, _SHORTEST_FRAME_MS, _LAST_FRAME_MS = 900, 400, 3000
#: Frames get shorter to keep a replay near this length.
_AIM_MS = 45_000
#: A still camera is worth hexes a little smaller than a single map would use.
_WIDEST = LEGIBLE - 3
_SAME = [255] + [0] * 255


def replay(scenes: Sequence[Scene], max_bytes: int = 8 * 1024 * 1024) -> Picture:
    """Frames are thinned to fit; if even the last alone is too large, it is shrunk.

    Raises ValueError if ``max_bytes`` is less than the smallest GIF, about a kilobyte.
    """
    kept = _spread(scenes, _MOST_FRAMES) or [Scene("", (), ())]
    shrink = 1
    while True:
        data = bytearray()
        for done, chunk in enumerate(_chunks(kept, shrink)):
            data += chunk
            if len(data) > max_bytes:
                if len(kept) == 1:
                    shrink *= 2
                kept = _spread(kept, max(1, min(done - 1, len(kept) - 1) * 3 // 4))
                break
        else:
            alt = (
                f"Animated replay of the battle in {counted(len(kept), 'frame')}, ending at: {kept[-1].title}"
            )
            return Picture("replay.gif", bytes(data), clip(one_line(alt), ALT_LENGTH))
        if shrink > min(SIZE):
            raise ValueError(f"No GIF fits in {max_bytes} bytes.")


def _spread(scenes: Sequence[Scene], most: int) -> list[Scene]:
    """Evenly spaced scenes, with the last and, given two or more, the first."""
    count, last = min(most, len(scenes)), len(scenes) - 1
    return [scenes[place * last // (count - 1) if count > 1 else last] for place in range(count)]


def _views(scenes: Sequence[Scene]) -> Iterator[list[Panel]]:
    """A view for each scene, held for as many scenes as fit in it legibly."""
    held: Bounds | None = None
    waiting = 0
    for scene in scenes:
        bounds = subject(scene)
        if scene.pieces:
            everyone = bounds.joined(Bounds.of(piece.pose.hex for piece in scene.pieces))
            bounds = everyone if half_height(everyone) >= _WIDEST else bounds
        if held and half_height(held.joined(bounds)) < _WIDEST:
            yield from [[whole(held)]] * waiting
            held, waiting = None, 0
        if half_height(bounds) < _WIDEST:
            yield frame(scene)
        else:
            held, waiting = held.joined(bounds) if held else bounds, waiting + 1
    if held:
        yield from [[whole(held)]] * waiting


def _chunks(scenes: Sequence[Scene], shrink: int) -> Iterator[bytes]:
    """The header, each frame and the trailer. Pillow's own writer would hold every frame in memory."""
    size = SIZE[0] // shrink, SIZE[1] // shrink
    screen = Image.new("P", size)
    screen.putpalette(PALETTE)
    yield b"".join(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
    pace = max(_SHORTEST_FRAME_MS, min(_FRAME_MS, _AIM_MS // len(scenes)))
    before = None
    for place, (scene, panels) in enumerate(zip(scenes, _views(scenes), strict=True), 1):
        image = paint(scene, panels).image.resize(size, Image.Resampling.NEAREST)
        patch, corner = _changes(before, image) if before else (image, (0, 0))
        duration = _LAST_FRAME_MS if place == len(scenes) else pace
        parts = GifImagePlugin.getdata(patch, corner, duration=duration, disposal=1, transparency=UNCHANGED)
        yield b"".join(parts)
        # The list belongs to a class that only the cycle collector frees.
        parts.clear()
        before = image
    yield b";"


def _changes(before: Image.Image, image: Image.Image) -> tuple[Image.Image, tuple[int, int]]:
    """The smallest rectangle that holds all that changed, transparent elsewhere, and its corner."""
    difference = ImageChops.difference(before, image)
    box = difference.getbbox() or (0, 0, 1, 1)
    patch = image.crop(box)
    patch.paste(UNCHANGED, mask=difference.crop(box).point(_SAME, "1"))
    return patch, box[:2]
