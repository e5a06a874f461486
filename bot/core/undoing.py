"""Taking an action back: the fields that it changed are restored, and the undo is an action of its own."""

from dataclasses import fields, replace

from bot.core import finding, rights
from bot.core.context import Tx
from bot.core.events import Move, Ref, SpeedTried, Undone, decode_events
from bot.core.offers import Blocked, Pin, UndoOffer
from bot.core.outcome import Outcome, report
from bot.rules.errors import Refusal
from bot.store import actions
from bot.store.actions import Action, Change, State
from bot.store.records import Battle, Pilot, Ship


async def undo_last(tx: Tx) -> Outcome:
    rights.need_server(tx)
    while action := await actions.last_undoable(tx.session, tx.caller.channel):
        changes = actions.decode_changes(action.changes)
        # What has since been removed from the roster has nothing to restore.
        if changes := [c for c in changes if c.after is None or tx.world.get(*c.key)]:
            return await _undo(tx, action, changes, [])
        await actions.take_back(tx.session, action.number, [])
    raise Refusal("There is nothing to undo in this channel. Rolls on their own are never taken back.")


async def undo_ship(tx: Tx, which: str | Pin) -> Outcome:
    """A pin comes from the button that takes back something other than a move."""
    ship = finding.ship_given(tx, which)
    rights.need_keeper(tx, ship, "undo")
    action = await actions.numbered(tx.session, ship.last_action)
    if action is None or action.state is not State.UNDOABLE:
        raise Refusal(f"{ship.name} has nothing to undo.")
    changes = actions.decode_changes(action.changes)
    mine = [change for change in changes if change.key == (Ship, ship.id)]
    events = decode_events(action.result)
    moved = any(isinstance(e, Move | SpeedTried) and e.ship and e.ship.id == ship.id for e in events)
    if any(_battle_id(change.before) != _battle_id(change.after) for change in mine) or (
        ship.token and not moved and len(changes) > 1 and not _is_one_ships(changes)
    ):
        raise Refusal(
            f"{ship.name} has no move to take back since it entered, left or began a battle. "
            "/undo with no ship takes back the channel's last action."
        )
    if ship.token and not moved and isinstance(which, str):
        raise Blocked(
            f"Something other than a move has changed {ship.name} since it last moved, such as damage or an "
            "edit. That must be undone first.",
            UndoOffer(Pin.of(ship)),
        )
    return await _undo(tx, action, mine, [change for change in changes if change not in mine], ship)


def _battle_id(record: object) -> int | None:
    return record.token.battle if isinstance(record, Ship) and record.token else None


def _is_one_ships(changes: list[Change]) -> bool:
    return sum(isinstance(change.record, Ship) for change in changes) == 1


async def _undo(
    tx: Tx, action: Action, changes: list[Change], remaining: list[Change], only: Ship | None = None
) -> Outcome:
    battle = tx.world.battles.get(action.battle or 0)
    if battle is not None:
        rights.need_runner(tx, battle, "undo")
    for change in changes:
        _need_right(tx, change, battle is not None)
        _restore(tx, change)
    if battle is not None:
        _need_sound(tx, battle)
    await actions.take_back(tx.session, action.number, remaining)
    tx.battle_id = action.battle
    tx.announce(Undone(action.number, Ref.of(only) if only and remaining else None))
    ships = [change.record for change in changes if isinstance(change.record, Ship)]
    return report(tx, ships[0] if len(ships) == 1 else None, decode_events(action.result))


def _need_sound(tx: Tx, was: Battle) -> None:
    """Removing a ship or erasing a member's data leaves gaps in the record, which an undo cannot cross."""
    battle, ships = tx.world.battles.get(was.id), tx.world.ships_in(was.id)
    sound = not ships
    if battle is not None:
        sound = (
            battle == tx.world.last_battle(battle.channel)
            and set(battle.waiting) <= {ship.id for ship in ships}
            and all(ship.placed.team < len(battle.teams) for ship in ships)
        )
    if not sound:
        raise Refusal("That cannot be undone: a ship that took part has been erased since.")


def _need_right(tx: Tx, change: Change, in_battle: bool) -> None:
    now = tx.world.get(*change.key)
    if isinstance(now, Ship):
        rights.need_here(tx, now.name, tx.battle_of(now))
        if not in_battle:
            rights.need_keeper(
                tx, now, "undo what it did (/undo ship takes back your own ship's last action)"
            )
    elif isinstance(now, Pilot):
        rights.need_pilot_keeper(tx, now, "undo that")


def _restore(tx: Tx, change: Change) -> None:
    before, after = change.before, change.after
    if before is None:
        tx.erase(change.key)
        return
    now = tx.world.get(type(before), before.id)
    if after is None or now is None:
        tx.keep(before)
        return
    names = [
        f.name
        for f in fields(before)
        if f.name != "revision" and getattr(before, f.name) != getattr(after, f.name)
    ]
    if any(getattr(now, name) != getattr(after, name) for name in names):
        raise Refusal(f"That cannot be undone: something else has changed {now.name} since.")
    tx.keep(replace(now, **{name: getattr(before, name) for name in names}))
