"""Choosing what a battle map looks at."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from bot.draw.camera import FINEST_GRID, Bounds, Camera, aim, closest_zoom
from bot.draw.scene import Piece, Scene, Status
from bot.rules.board import Trail
from bot.rules.hexes import CENTRE, Hex

WIDTH, HEIGHT = 1000, 668
_DIVIDER = 8
#: Widening the view for more ships than this would leave no room for their names.
_NEIGHBOURS = 16

# Half heights of a hex: the closest view, the closest for a helm's marks, the widest that mere
# neighbours are worth, and the widest at which neighbouring tokens stay clear of each other.
_CLOSE, _HELM, _NEAR, LEGIBLE = 38, 60, 26, 18


class Panel(NamedTuple):
    camera: Camera
    #: Within the map's area.
    corner: tuple[int, int] = (0, 0)


def focused(scene: Scene) -> list[Piece]:
    by_tag = {piece.tag: piece for piece in scene.pieces}
    return [by_tag[tag] for tag in dict.fromkeys(scene.focus) if tag in by_tag]


def half_height(bounds: Bounds) -> float:
    return closest_zoom(bounds, WIDTH, HEIGHT, _HELM).half


def whole(bounds: Bounds) -> Panel:
    return Panel(aim(bounds, WIDTH, HEIGHT, _CLOSE))


def frame(scene: Scene) -> list[Panel]:
    """One view or, for two fleets too far apart to be read in one, a view of each."""
    bounds = subject(scene)
    if scene.planning:
        return [Panel(aim(bounds, WIDTH, HEIGHT, _HELM))]
    if not focused(scene) and half_height(bounds) < LEGIBLE:
        return _split([piece.pose.hex for piece in scene.pieces], half_height(bounds)) or [whole(bounds)]
    return [whole(bounds)]


def _hexes(*trails: Trail | None) -> list[Hex]:
    return [
        pose.hex
        for trail in trails
        if trail
        for path in (trail.path, trail.intended or "")
        for pose in trail.start.trace(path)
    ]


def subject(scene: Scene) -> Bounds:
    """All that must be in view, widened to take in what else can be while it stays legible."""
    focus = focused(scene)
    needed = [piece.pose.hex for piece in focus[:1] or scene.pieces]
    needed += [mark.pose.hex for mark in scene.marks] + _hexes(scene.plan, *scene.fallbacks)
    if focus and not scene.planning:
        needed += _hexes(focus[0].trail)
    if not (scene.plan and scene.plan.path):
        needed += scene.reach
    bounds = Bounds.of(needed or [feature.centre for feature in scene.terrain] or [CENTRE])
    # Whatever fits at the zoom that is needed anyway costs nothing.
    widest = half_height(bounds)
    for hexes, floor in _wishes(scene, focus):
        wider = bounds.joined(Bounds.of(hexes)) if hexes else bounds
        if wider != bounds and (half := half_height(wider)) >= min(floor, widest):
            bounds, widest = wider, half
    return bounds


def _wishes(scene: Scene, focus: list[Piece]) -> Iterator[tuple[Sequence[Hex], int]]:
    """What else to show, the most wanted first, each with the smallest hexes that it is worth."""
    # Marks that share a hex need it large.
    shared = len({mark.pose.hex for mark in scene.marks}) < len(scene.marks)
    wanted, nearby = (_CLOSE, _HELM) if shared else (LEGIBLE, _NEAR)
    yield scene.reach, _NEAR
    if focus:
        lead = focus[0]
        others = sorted(scene.pieces, key=lambda piece: lead.pose.hex.distance(piece.pose.hex))
        others = [piece for piece in others if piece.status is not Status.DESTROYED]
        yield from (([piece.pose.hex], wanted) for piece in focus[1:])
        enemies = [piece.pose.hex for piece in others if piece.team != lead.team]
        yield enemies[:1], nearby if scene.planning else wanted
        yield from (([piece.pose.hex], nearby) for piece in others[:_NEIGHBOURS])
        yield _hexes(lead.trail), nearby
    else:
        yield from ((_hexes(piece.trail), _NEAR) for piece in scene.pieces)
        for feature in scene.terrain:
            yield [feature.centre], _NEAR


def _split(hexes: list[Hex], single: float) -> list[Panel]:
    """Two panels, parted at the widest gap, if one would hide ships or the grid and two are much closer."""
    places = list(set(hexes))
    if len(places) < 2:
        return []
    if single >= FINEST_GRID and all(a.distance(b) * single >= LEGIBLE for a, b in combinations(places, 2)):
        return []
    narrow, low = (WIDTH - _DIVIDER) // 2, (HEIGHT - _DIVIDER) // 2
    options = []
    for axis, size, corner in (
        (0, (narrow, HEIGHT), (WIDTH - narrow, 0)),
        (1, (WIDTH, low), (0, HEIGHT - low)),
    ):
        places.sort(key=lambda hex: hex.point[axis])
        gaps = [b.point[axis] - a.point[axis] for a, b in pairwise(places)]
        cut = gaps.index(max(gaps)) + 1
        first, second = Bounds.of(places[:cut]), Bounds.of(places[cut:])
        half = min(closest_zoom(part, *size, _CLOSE).half for part in (first, second))
        # Each ship must be in one panel only, or it would seem to be two ships.
        panels = [Panel(aim(first, *size, half)), Panel(aim(second, *size, half), corner)]
        if not any(all(panel.camera.shows(hex) for panel in panels) for hex in places):
            options.append((half, max(gaps), panels))
    half, _, panels = max(options, default=(0, 0, []))
    return panels if half >= 1.6 * single else []
