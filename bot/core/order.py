"""Whose turn it is. A battle keeps a queue of the ships that have yet to end their turn this round."""

from dataclasses import replace

from bot.core.context import Tx
from bot.core.events import RoundBegan
from bot.core.offers import Blocked, SideOffer
from bot.rules.errors import Refusal
from bot.rules.ships import DISABLED
from bot.store.records import Battle, Ship

NOT_BEGUN = "The battle has not begun. Its GM starts round 1 with /battle begin."


def rank(ship: Ship) -> tuple[int, ...]:
    rolled = ship.placed.initiative
    return (0, -rolled.total, -rolled.modifier, rolled.lot, ship.id) if rolled else (1, ship.id)


def in_order(tx: Tx, battle: Battle) -> list[Ship]:
    return sorted(tx.world.ships_in(battle.id), key=rank)


def awaited(tx: Tx, battle: Battle) -> list[Ship]:
    """The ships whose turn it is."""
    ships = (tx.world.ships[id] for id in (battle.waiting if battle.free else battle.waiting[:1]))
    return [ship for ship in ships if not ship.disabled]


def is_owed_a_move(battle: Battle, ship: Ship) -> bool:
    """Its turn is over, but that turn's move has been undone."""
    return battle.closed.get(ship.id, 0) > ship.placed.moved


def has_moved(battle: Battle, ship: Ship) -> bool:
    return ship.placed.moved >= battle.round


def _hindrance(tx: Tx, ship: Ship) -> str | None:
    battle = tx.battle_of(ship)
    if battle is None or is_owed_a_move(battle, ship):
        return None
    if not battle.round:
        return NOT_BEGUN
    if has_moved(battle, ship):
        return (
            f"{ship.name} has already moved this round: a ship makes one move a round. End the turn to go on."
        )
    if ship.id not in battle.waiting:
        return f"{ship.name}'s turn in this round has passed. It moves again next round."
    if (
        battle.active is not None
        and (active := tx.world.ships[battle.active]).placed.group != ship.placed.group
    ):
        return f"It is {active.name}'s turn, not {ship.name}'s. /battle nudge pings whoever is awaited."
    return None


def may_move(tx: Tx, ship: Ship) -> bool:
    return not ship.disabled and _hindrance(tx, ship) is None


def has_flying_to_do(tx: Tx, ship: Ship) -> bool:
    return bool(ship.flight.pending) or may_move(tx, ship)


def need_no_pending_side(ship: Ship) -> None:
    if ship.flight.pending:
        left, right = ship.flight.pending
        raise Blocked(
            f"{ship.name} must first finish its last maneuver. Choose the side: {left.code} or {right.code}.",
            SideOffer(ship),
        )


def need_move(tx: Tx, ship: Ship, override: bool = False) -> None:
    need_no_pending_side(ship)
    if ship.flight.destroyed:
        raise Refusal(f"{ship.name} is destroyed. /undo or /damage repair:hull would bring it back.")
    if ship.disabled:
        mend = "/condition steps:1" if ship.flight.condition >= DISABLED else "/damage repair:hull"
        raise Refusal(f"{ship.name} is disabled and cannot move until it is repaired, with {mend}.")
    if not override and (why := _hindrance(tx, ship)):
        raise Refusal(why)


def spend_move(tx: Tx, ship: Ship) -> Ship:
    """The ship, marked as having made its move."""
    battle = tx.battle_of(ship)
    if battle is None:
        return ship
    moved = battle.closed[ship.id] if is_owed_a_move(battle, ship) else battle.round
    return replace(ship, token=replace(ship.placed, moved=moved))


def strike_off(battle: Battle, ship: Ship) -> Battle:
    """The battle, with that ship no longer waited for this round."""
    closed = battle.closed | {ship.id: battle.round} if has_moved(battle, ship) else battle.closed
    return replace(battle, waiting=tuple(id for id in battle.waiting if id != ship.id), closed=closed)


def requeue(tx: Tx, battle: Battle, newcomers: list[Ship]) -> None:
    """Sort the queue behind the active ship. A newcomer whose place has passed waits for the next round."""
    head = [tx.world.ships[battle.active]] if battle.active is not None else []
    rest = [tx.world.ships[id] for id in battle.waiting[len(head) :]]
    rest += [ship for ship in newcomers if battle.waiting and not (head and rank(ship) < rank(head[0]))]
    tx.put(replace(battle, waiting=tuple(ship.id for ship in (*head, *sorted(rest, key=rank)))))


def settle(tx: Tx, battle: Battle) -> Battle:
    """Pass over ships that cannot act, and begin the next round once nobody is left to wait for."""
    if not battle.round or battle.ended:
        return battle
    settled = battle
    while not awaited(tx, settled):
        if settled.waiting:
            settled = strike_off(settled, tx.world.ships[settled.waiting[0]])
            continue
        ships = in_order(tx, settled)
        if all(ship.disabled for ship in ships):
            break
        settled = replace(settled, round=settled.round + 1, waiting=tuple(ship.id for ship in ships))
        tx.announce(RoundBegan(settled.round))
    return battle if settled is battle else tx.put(settled)
