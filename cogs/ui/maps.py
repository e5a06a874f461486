"""A battle as a scene to draw. A scene holds only what everyone may see."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, overload

from bot.core.outcome import Table
from bot.draw.battlemap import battle_map
from bot.draw.picture import Picture
from bot.draw.scene import Piece, Scene, Status
from bot.rules.deployment import call_sign
from bot.store.records import Ship


def _short_names(ships: Sequence[Ship]) -> list[str]:
    """Long plates would lie over a squadron's neighbours, so NPCs go by their call signs, if unique."""
    short = [call_sign(ship.name) if ship.npc else ship.name for ship in ships]
    uses = Counter(short)
    return [name if uses[name] == 1 else ship.name for name, ship in zip(short, ships, strict=True)]


def _piece(ship: Ship, name: str, active: bool) -> Piece:
    token, flight = ship.placed, ship.flight
    status = Status.DESTROYED if flight.destroyed else Status.DISABLED if ship.disabled else Status.FLYING
    return Piece(
        name,
        token.tag,
        token.team,
        token.pose,
        not ship.saga,
        flight.speed,
        flight.condition,
        status,
        active,
        token.trail,
    )


def scene_of(table: Table, focus: Iterable[Ship] = ()) -> Scene:
    battle = table.battle
    active = {ship.id for ship in table.awaited}
    named = zip(table.ships, _short_names(table.ships), strict=True)
    return Scene(
        f"{battle.name} · round {battle.round}" if battle.round else battle.name,
        battle.teams,
        tuple(_piece(ship, name, ship.id in active) for ship, name in named),
        battle.terrain,
        tuple(dict.fromkeys(ship.token.tag for ship in focus if ship.token)),
    )


def map_of(table: Table, focus: Iterable[Ship] = (), **overlays: Any) -> Callable[[], Picture]:
    return lambda: battle_map(replace(scene_of(table, focus), **overlays))


class Frames(Sequence[Scene]):
    """A replay's scenes, each made only if its frame is kept."""

    def __init__(self, positions: Sequence[tuple[Table, Ship | None]]) -> None:
        self._positions = positions

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, index: int) -> Scene: ...

    @overload
    def __getitem__(self, index: slice) -> "Frames": ...

    def __getitem__(self, index: int | slice) -> "Scene | Frames":
        if isinstance(index, slice):
            return Frames(self._positions[index])
        table, ship = self._positions[index]
        return scene_of(table, [ship] if ship else [])
