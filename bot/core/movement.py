"""Steps that every kind of move shares."""

from dataclasses import replace

from bot.core.context import Tx
from bot.core.events import Arrived, ConditionMoved
from bot.rules.board import Trail
from bot.rules.ships import Flight
from bot.store.records import Ship


def set_flight(tx: Tx, ship: Ship, flight: Flight) -> Ship:
    """Save a ship's flight, and announce any move along the condition track."""
    if flight.condition != ship.flight.condition:
        tx.announce(ConditionMoved(None, ship.flight.condition, flight.condition))
    return tx.put(replace(ship, flight=flight))


def move_token(tx: Tx, ship: Ship, path: str, intended: str | None = None) -> Ship:
    """Fly a path on the map, if the ship is on one, and point out what it met."""
    battle = tx.battle_of(ship)
    if battle is None:
        return ship
    trail = Trail(ship.placed.pose, path, intended)
    end, entered = trail.end, trail.entered
    others = [other for other in tx.world.ships_in(battle.id) if other.id != ship.id]
    crossed = set(entered) - {end.hex}
    tx.announce(
        Arrived(
            end,
            sharing=tuple(other.name for other in others if other.placed.pose.hex == end.hex),
            passed=tuple(other.name for other in others if other.placed.pose.hex in crossed),
            terrain=tuple(piece for piece in battle.terrain if any(map(piece.covers, entered))),
        )
    )
    return tx.put(replace(ship, token=replace(ship.placed, pose=end, trail=trail)))
