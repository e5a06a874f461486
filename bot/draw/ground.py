"""What lies under the ships: terrain and tinted hexes, with the grid showing through."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

from bot.draw.camera import Camera, Zoom
from bot.draw.grid import outline
from bot.draw.palette import Tint
from bot.draw.sprites import Point, ahead
from bot.rules.board import Terrain, TerrainKind
from bot.rules.hexes import Hex

_TINTS = {
    TerrainKind.NEBULA: Tint.NEBULA,
    TerrainKind.ASTEROIDS: Tint.BELT,
    TerrainKind.PLANET: Tint.ORBIT,
    TerrainKind.MARKER: Tint.MARKER,
}
#: Below this half height, rocks and wisps would be mere noise.
_FINEST_TEXTURE = 9
#: The time to fill a polygon grows with the square of its length.
_LONGEST_RUN = 10


class Patch(NamedTuple):
    """A polygon or, given two points, the ellipse between those corners."""

    tint: Tint
    points: list[Point]


def ground(
    image: Image.Image, camera: Camera, tinted: Iterable[Hex], terrain: Sequence[Terrain] = ()
) -> Image.Image:
    """Colour an image of the grid."""
    if not (found := patches(camera, terrain, tinted)):
        return image
    tints = Image.new("L", image.size)
    draw = ImageDraw.Draw(tints)
    for tint, points in found:
        (draw.ellipse if len(points) == 2 else draw.polygon)(points, tint)
    # Every tint's ramp has the same shades, so adding moves lines and numbers to that tint.
    return ImageChops.add_modulo(image, tints)


def patches(camera: Camera, terrain: Sequence[Terrain], tinted: Iterable[Hex]) -> list[Patch]:
    """Coloured areas, the lowest first."""
    areas: list[Patch] = []
    textured: dict[Hex, TerrainKind] = {}
    globes: list[Patch] = []
    columns, rows = camera.columns(), camera.rows()
    for feature in sorted(terrain, key=lambda feature: -feature.radius):
        runs = list(_runs_in_view(feature, columns, rows))
        areas += [_run(camera, _TINTS[feature.kind], *run) for run in runs]
        if runs and feature.kind is TerrainKind.PLANET:
            globes += _globe(camera, feature)
        if camera.zoom.half >= _FINEST_TEXTURE:
            textured |= {Hex(q, r + down): feature.kind for (q, r), length in runs for down in range(length)}
    reach = [_run(camera, Tint.REACH, *run) for run in _runs(tinted) if run[0].q in columns]
    specks = []
    for hex, kind in textured.items():
        x, y = camera.pixel(hex)
        for tint, points in _texture(kind, (hex.q * 3 + hex.r * 5) % 7, camera.zoom):
            specks.append(Patch(tint, [(x + dx, y + dy) for dx, dy in points]))
    # Reach hides a terrain's colour but not its rocks, wisps or globe, so both can be seen.
    return areas + reach + specks + globes


def _runs_in_view(feature: Terrain, columns: range, rows: range) -> Iterator[tuple[Hex, int]]:
    (q, r), radius = feature.centre, feature.radius
    for column in range(max(q - radius, columns.start), min(q + radius + 1, columns.stop)):
        first = Hex(column, r - radius + max(0, q - column)).row
        start, stop = max(first, rows.start), min(first + 2 * radius + 1 - abs(column - q), rows.stop)
        if start < stop:
            yield Hex.at(column, start), stop - start


def _runs(hexes: Iterable[Hex]) -> Iterator[tuple[Hex, int]]:
    """Unbroken runs down each column, as the first hex and the length."""
    everywhere = set(hexes)
    for q, r in everywhere:
        if (q, r - 1) not in everywhere or r % _LONGEST_RUN == 0:
            length = 1
            while (q, r + length) in everywhere and (r + length) % _LONGEST_RUN:
                length += 1
            yield Hex(q, r), length


def _run(camera: Camera, tint: Tint, first: Hex, length: int) -> Patch:
    x, y = camera.pixel(first)
    return Patch(tint, [(x + dx, y + dy) for dx, dy in outline(camera.zoom, length)])


def _disc(tint: Tint, x: float, y: float, radius: float) -> Patch:
    return Patch(tint, [(x - radius, y - radius), (x + radius, y + radius)])


def _globe(camera: Camera, planet: Terrain) -> list[Patch]:
    x, y = camera.pixel(planet.centre)
    radius = max(5, camera.zoom.half * 0.85, camera.zoom.across * (planet.radius + 0.3))
    lit = radius * 0.1
    return [_disc(Tint.NIGHT, x, y, radius), _disc(Tint.DAY, x - lit, y - lit, radius * 0.85)]


@lru_cache(maxsize=256)
def _texture(kind: TerrainKind, variant: int, zoom: Zoom) -> list[Patch]:
    """What is scattered in one hex, from its centre."""
    chance, half = Random(variant), zoom.half
    if kind is TerrainKind.NEBULA:
        puffs = [ahead(half * 0.45, chance.uniform(0, 360)) for _ in range(2)]
        return [_disc(Tint.WISP, *puff, half * chance.uniform(0.35, 0.55)) for puff in puffs]
    if kind is TerrainKind.ASTEROIDS:
        # The middle is left for the number.
        spots = [ahead(half * 0.62, bearing + chance.uniform(-28, 28)) for bearing in (0, 180)]
        return [
            Patch(
                Tint.ROCK, [ahead(half * size * chance.uniform(0.7, 1.1), a, spot) for a in range(0, 360, 52)]
            )
            for spot, size in zip(spots, chance.sample((0.16, 0.24, 0.32), 2), strict=True)
        ]
    return []
