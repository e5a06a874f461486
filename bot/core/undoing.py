"""Taking an action back: the fields that it changed are restored, and the undo is an action of its own."""

import time
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from bot.core import finding, order, rights
from bot.core.context import Tx
from bot.core.events import (
    BattleEnded,
    Edited,
    Event,
    Joined,
    Left,
    Move,
    Ref,
    RoundBegan,
    SpeedTried,
    Undone,
    decode_events,
)
from bot.core.offers import Blocked, Pin, UndoOffer
from bot.core.outcome import Outcome, report
from bot.rules.errors import Refusal
from bot.store import actions
from bot.store.actions import Action, Change, State
from bot.store.records import Battle, Pilot, Ship

#: Seconds for which a battle's GM may take back the release of someone else's ship.
_SECOND_THOUGHTS = 60 * 60


async def undo_last(tx: Tx) -> Outcome:
    rights.need_server(tx)
    last = await actions.last_undoable(tx.session, tx.caller.channel, None)
    if last and tx.battle and last.battle is None and rights.runs(tx, tx.battle):
        # A bystander's action that cannot be undone must not keep the GM from the battle's own.
        with suppress(Refusal):
            return await _undo(tx, last, actions.decode_changes(last.changes), [])
        return await _undo_last(tx, tx.battle.id)
    return await _undo_last(tx, None)


async def _undo_last(tx: Tx, battle: int | None) -> Outcome:
    while action := await actions.last_undoable(tx.session, tx.caller.channel, battle):
        changes = actions.decode_changes(action.changes)
        # What has since been removed from the roster has nothing to restore.
        if changes := [c for c in changes if c.after is None or tx.world.get(*c.key)]:
            return await _undo(tx, action, changes, [])
        await actions.rewrite(tx.session, action.number, [], State.UNDONE)
    raise Refusal("There is nothing to undo in this channel. Rolls on their own are never taken back.")


async def undo_ship(tx: Tx, which: str | Pin) -> Outcome:
    """A pin comes from the button that takes back something other than a move."""
    ship = finding.ship_given(tx, which)
    rights.need_keeper(tx, ship, "undo")
    action = await actions.numbered(tx.session, ship.last_action)
    if action is None or action.state is not State.UNDOABLE:
        raise Refusal(f"{ship.name} has nothing to undo.")
    changes, events = actions.decode_changes(action.changes), decode_events(action.result)
    if any(isinstance(e, Move | SpeedTried) and e.ship and e.ship.id == ship.id for e in events):
        mine = [change for change in changes if change.key == (Ship, ship.id)]
        return await _undo(tx, action, mine, [change for change in changes if change not in mine], ship)
    if any(isinstance(e, Joined | Left | BattleEnded) or e == RoundBegan(1) for e in events):
        raise Refusal(
            f"{ship.name} has no move to take back since it entered, left or began a battle. "
            "/undo with no ship takes back the channel's last action."
        )
    if ship.token and isinstance(which, str):
        raise Blocked(
            f"Something other than a move has changed {ship.name} since it last moved, such as damage or an "
            "edit. That must be undone first.",
            UndoOffer(Pin.of(ship)),
        )
    return await _undo(tx, action, changes, [], ship)


async def _undo(
    tx: Tx, action: Action, changes: list[Change], remaining: list[Change], only: Ship | None = None
) -> Outcome:
    battle = tx.world.battles.get(action.battle or 0)
    if battle is not None:
        rights.need_runner(tx, battle, "undo")
    for change in changes:
        _need_right(tx, action, change)
        _restore(tx, change)
    await actions.rewrite(tx.session, action.number, remaining, State.UNDOABLE if remaining else State.UNDONE)
    tx.battle_id = action.battle
    tx.announce(Undone(action.number, Ref.of(only) if only and remaining else None))
    if battle is not None:
        _need_sound(tx, battle)
        if only is not None:
            order.settle(tx, tx.world.battles[battle.id])
    ships = [change.record for change in changes if isinstance(change.record, Ship)]
    undone = tuple(_as_known_now(tx, event) for event in decode_events(action.result))
    return report(tx, ships[0] if len(ships) == 1 else None, undone)


def _as_known_now(tx: Tx, event: Event) -> Event:
    """A ship that has been hidden since keeps its figures out of the undo's post."""
    name = "subject" if isinstance(event, Edited) else "ship"
    if not isinstance(ref := getattr(event, name, None), Ref):
        return event
    ship, pilot = tx.world.ships.get(ref.id), tx.world.pilots.get(ref.id)
    hidden = (ship and ship.hidden) or (pilot and rights.is_veiled(tx, pilot))
    veiled: dict[str, Any] = {name: replace(ref, hidden=True)} if hidden else {}
    return replace(event, **veiled)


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


def _need_right(tx: Tx, action: Action, change: Change) -> None:
    now = tx.world.get(*change.key)
    if isinstance(now, Pilot) and rights.may_see_pilot(tx, now):
        rights.need_pilot_keeper(tx, now, "undo that")
    elif isinstance(now, Ship) and now.token:
        rights.need_keeper(tx, now, "undo")
    elif isinstance(now, Ship | Pilot):
        untouched = isinstance(now, Ship) and replace(now, revision=action.number) == change.after
        just_released = action.battle and untouched and time.time() - action.at < _SECOND_THOUGHTS
        if not just_released and now.owner != tx.user and not rights.is_gm(tx):
            raise Refusal(
                "The last action's ship or pilot is not yours: only its owner or a GM may undo it. "
                "/undo ship takes back your own ship's last action."
            )


def _restore(tx: Tx, change: Change) -> None:
    before, after = change.before, change.after
    if before is None:
        tx.erase(change.key)
        return
    if after is None:
        tx.keep(before)
        return
    now = tx.world.get(type(before), before.id)
    if now is None:
        raise Refusal("That cannot be undone: what it changed has been removed since.")
    names = [
        f.name
        for f in fields(before)
        if f.name != "revision" and getattr(before, f.name) != getattr(after, f.name)
    ]
    if any(getattr(now, name) != getattr(after, name) for name in names):
        raise Refusal(f"That cannot be undone: something else has changed {now.name} since.")
    tx.keep(replace(now, **{name: getattr(before, name) for name in names}))
