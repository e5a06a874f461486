"""A battle's whole log, and the positions that it passed through."""

from collections.abc import Iterable

from bot.core import viewing
from bot.core.context import Caller, Core
from bot.core.outcome import Table
from bot.store.actions import Action, decode_changes
from bot.store.records import Battle, Ship

_STRETCH = 500


async def whole_log(core: Core, caller: Caller, id: int, *, changes: bool) -> tuple[Battle, list[Action]]:
    log: list[Action] = []
    while True:
        battle, more = await core.read(
            caller, viewing.history, id, log[-1].number if log else 0, _STRETCH, changes
        )
        log += more
        if len(more) < _STRETCH:
            return battle, log


def positions(battle: Battle, log: Iterable[Action]) -> list[tuple[Table, Ship | None]]:
    """The table as the fight began and after each thing that showed on the map, with the ship concerned.

    These come from the records that each action saved, so no rule is run again and undone moves are left out.
    """
    ships: dict[int, Ship] = {}
    frames: list[tuple[Table, Ship | None]] = []
    for action in log:
        # A move belongs to the round in which its action started.
        during = battle
        for change in decode_changes(action.changes):
            before, after = change.before, change.after
            if isinstance(after, Battle):
                if after.ended:
                    return frames
                battle = after
            elif isinstance(change.record, Ship):
                ship = after if isinstance(after, Ship) and after.token else None
                if ship is None:
                    ships.pop(change.record.id, None)
                else:
                    ships[ship.id] = ship
                if frames and _looks(before) != _looks(ship):
                    frames.append((Table(during, tuple(ships.values()), (ship,) if ship else ()), ship))
        if battle.round and not frames:
            frames.append((Table(battle, tuple(ships.values()), ()), None))
    return frames


def _looks(ship: object) -> object:
    if isinstance(ship, Ship) and ship.token:
        return ship.token.pose, ship.flight.condition, ship.disabled, ship.flight.destroyed
    return None
