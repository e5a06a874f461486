"""Paths on a map, and the marks where moves could end."""

from collections import defaultdict
from collections.abc import Sequence

from bot.draw.camera import Camera
from bot.draw.canvas import Pixel, Stamp
from bot.draw.lettering import writable
from bot.draw.palette import Ink
from bot.draw.scene import Mark
from bot.draw.sprites import ahead
from bot.draw.symbols import badge
from bot.rules.hexes import Hex, Pose

CERTAIN = "✔"


def route(camera: Camera, start: Pose, path: str) -> list[Pixel]:
    """The centre of the first hex and of each one entered."""
    hexes = [start.hex]
    for pose in start.trace(path):
        if pose.hex != hexes[-1]:
            hexes.append(pose.hex)
    return [camera.pixel(hex) for hex in hexes]


def mark_stamps(
    camera: Camera, marks: Sequence[Mark], occupied: set[Hex], chosen: Pose | None
) -> list[Stamp]:
    """A drop for each end pose, white if chosen. In a shared hex, each stands at the side that it faces."""
    by_hex: dict[Hex, dict[int, Mark]] = defaultdict(dict)
    for mark in sorted(marks, key=lambda mark: (not mark.label, mark.label, -mark.chance)):
        by_hex[mark.pose.hex].setdefault(mark.pose.facing, mark)
    half = camera.zoom.half
    stamps = []
    for hex, here in by_hex.items():
        if hex in occupied:
            out, radius = half * 1.05, half * 0.36
        elif len(here) == 1:
            out, radius = -half * 0.1, half * 0.5
        elif any((facing + 1) % 6 in here for facing in here):
            out, radius = half * 0.63, half * 0.33
        else:
            out, radius = half * 0.46, half * 0.39
        for rank, mark in reversed(list(enumerate(here.values()))):
            text = writable(mark.label)[:3] or (CERTAIN if mark.chance >= 100 else str(mark.chance))
            ink = Ink.GREEN if mark.chance >= 100 else Ink.YELLOW if mark.chance >= 50 else Ink.RED
            ink = Ink.WHITE if mark.pose == chosen else ink
            size = min(24, max(12, round(radius)))
            if radius < 10 and rank and not mark.label:
                # Too small for all the figures: the best keeps its own, and the rest show their facing.
                text, size = "", 5
            x, y = ahead(out, 60 * mark.pose.facing, camera.pixel(hex))
            stamps.append(Stamp(badge(ink, text, size, mark.pose.facing), (round(x), round(y))))
    return stamps
