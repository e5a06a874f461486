"""Taking an action back: the fields that it changed are restored, and the undo is an action of its own."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.core.kernel import lookup, reverting, rights
from bot.core.kernel.outcome import Outcome, lacks_figures, report
from bot.core.kernel.transaction import Tx
from bot.fight import order
from bot.rules.errors import Refusal
from bot.state.events import (
    Altered,
    AnyEvent,
    Arrived,
    Attacked,
    BattleEnded,
    Edited,
    Joined,
    Left,
    Note,
    Ref,
    RoundBegan,
    Ruled,
    TurnEnded,
    Undone,
)
from bot.state.offers import Blocked, OlderUndoOffer, Question, ShipAtRevision, UndoChangeOffer
from bot.state.records import Battle, Pilot, Ship
from bot.store import actions, patches
from bot.store.actions import Action, Change, State


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """The undoing of a large action outside any battle, worked out before the lock was taken."""

    action: Action
    #: Whether the server is still as it was then.
    holds: Callable[[Tx], bool]
    #: Does what ``reverting.restore`` did then, be that to refuse.
    restore: Callable[[Tx], Awaitable[None]]


async def undo_last(tx: Tx, offered: int | None = None, rehearsal: Rehearsal | None = None) -> Outcome:
    """``offered`` is the action that a button was made for."""
    rights.need_server(tx)
    battle, latest = tx.battle, await actions.latest(tx.session, tx.caller.channel)
    action, outcome = await _undo_in_channel(tx, rehearsal)
    if offered not in (None, action.number):
        raise Refusal("That button is stale: something else has been done or undone here since.")
    if offered is not None or latest is None or latest.number <= action.number:
        return outcome
    by_bystander = battle is not None and latest.battle != battle.id and latest.member != tx.user
    if latest.state is State.FINAL and not _is_undo(latest) and not by_bystander:
        # Refusing rolls the undo back, now that it is known to work.
        raise Question(
            "The last command here changed nothing that can be undone. Undo this, from before it?",
            OlderUndoOffer(action.number, outcome.private or outcome.undone),
        )
    return outcome


def _is_undo(action: Action) -> bool:
    return any(isinstance(event, Undone) for event in action.read_events())


async def _undo_in_channel(tx: Tx, rehearsal: Rehearsal | None) -> tuple[Action, Outcome]:
    last = await actions.last_undoable(tx.session, tx.caller.channel, None)
    if rehearsal and not (rehearsal.action == last and rehearsal.holds(tx)):
        rehearsal = None
    if last and tx.battle and last.battle is None and rights.runs(tx, tx.battle):
        # A bystander's action that cannot be undone must not keep the GM from the battle's own.
        with suppress(Refusal):
            if rehearsal:
                return await _undo_rehearsed(tx, rehearsal)
            if changes := reverting.outstanding(tx, last):
                return last, await _undo_whole(tx, last, changes)
        return await _undo_newest(tx, tx.battle.id)
    return await (_undo_rehearsed(tx, rehearsal) if rehearsal else _undo_newest(tx, None))


async def _undo_rehearsed(tx: Tx, rehearsal: Rehearsal) -> tuple[Action, Outcome]:
    await rehearsal.restore(tx)
    await _strike_off(tx, rehearsal.action)
    return rehearsal.action, await _conclude(tx, list(rehearsal.action.read_events()), None)


async def _undo_newest(tx: Tx, battle: int | None) -> tuple[Action, Outcome]:
    while action := await actions.last_undoable(tx.session, tx.caller.channel, battle):
        await tx.session.recall_battle(action.battle or 0)
        changes = reverting.outstanding(tx, action)
        if changes and not _is_undo(action):
            return action, await _undo_whole(tx, action, changes)
        # An undo's own changes only moved the battle on, and go with whatever came before.
        await _restore_all(tx, action, changes)
        await actions.rewrite(tx.session, action.number, [], State.FINAL if changes else State.UNDONE)
    raise Refusal("There is nothing to undo in this channel. Rolls on their own are never taken back.")


async def _undo_whole(tx: Tx, action: Action, changes: list[Change]) -> Outcome:
    undone = await _take_back(tx, action, changes)
    ships = [change.id for change in changes if change.tag == Ship.tag]
    return await _conclude(tx, undone, tx.world.ships.get(ships[0]) if len(ships) == 1 else None)


async def undo_ship(tx: Tx, which: str | ShipAtRevision) -> Outcome:
    """In a battle, a ship's last move. Elsewhere, or from the button that offers it, its last action."""
    ship = lookup.ship_given(tx, which)
    rights.need_keeper(tx, ship, "undo")
    wants_move = ship.token is not None and isinstance(which, str)
    move = await _undoable(tx, ship.last_move) if wants_move else None
    if move and _flies(move, ship):
        with suppress(patches.Conflict):
            reverting.without(tx, next(change for change in move.read_changes() if change.id == ship.id))
            return await _conclude(tx, await _take_back_part(tx, move, ship), ship)
    action = await _undoable(tx, max(ship.last_move, ship.last_change))
    if action is None:
        raise Refusal(f"{ship.name} has nothing to undo.")
    if any(isinstance(e, Joined | Left | BattleEnded) or e == RoundBegan(1) for e in action.read_events()):
        raise Refusal(
            f"{ship.name} has no move to take back since it entered, left or began a battle. "
            "/undo with no ship takes back the channel's last action."
        )
    outcome = await _conclude(tx, await _take_back_part(tx, action, ship), ship)
    if wants_move:
        raise Blocked(
            f"Something other than a move, such as damage or a new place, is the last thing that can be "
            f"undone for {ship.name}.",
            UndoChangeOffer(ShipAtRevision.of(ship)),
        )
    return outcome


def _flies(action: Action, ship: Ship) -> bool:
    return any(
        event.is_flying and event.actor and event.actor.id == ship.id for event in action.read_events()
    )


def rewind(tx: Tx, action: Action) -> None:
    """Put things back as they were before an action, as part of this one. Undoing this one then redoes it."""
    for change in action.read_changes():
        with suppress(patches.Conflict):
            if isinstance(record := reverting.without(tx, change), Ship | Pilot | Battle):
                tx.save_undoable(record)
                continue
            if record is None and (arrived := tx.world.ships.get(change.id)):
                tx.remove_undoable(arrived)
                continue
        raise Refusal("It is too late for that: the battle has moved on since.")


async def _undoable(tx: Tx, number: int) -> Action | None:
    action = await actions.numbered(tx.session, number)
    return action if action and action.state is State.UNDOABLE else None


def _entangled(events: Sequence[AnyEvent], ship: Ship) -> set[int]:
    """A ship and those that it hit, whose damage comes off with its shots."""
    hits = [
        (e.ship.id, e.target.id)
        for e in events
        if isinstance(e, Attacked | Ruled) and e.ship and e.hit is not False
    ]
    ids = {ship.id, *(target for attacker, target in hits if attacker == ship.id)}
    acted = {
        event.actor.id for event in events if event.actor and (event.is_move or isinstance(event, Attacked))
    }
    if len(acted) < 2 and hits:
        return {id for pair in hits for id in pair}
    if (ids - {ship.id}) & acted or any(attacker != ship.id and target in ids for attacker, target in hits):
        raise Refusal(
            f"{ship.name}'s shots cannot be told apart from other ships' in that action. "
            "/undo with no ship takes all of it back."
        )
    return ids


async def _take_back_part(tx: Tx, action: Action, ship: Ship) -> list[AnyEvent]:
    """One ship's part in an action. If it is all that was done, and done last, the turn goes back too."""
    changes, events = action.read_changes(), action.read_events()
    ids = _entangled(events, ship)
    rest = [change for change in changes if change.id not in ids]
    last = await actions.last_undoable(tx.session, action.channel, action.battle)
    is_last = last is not None and last.number == action.number
    if not rest or (is_last and not any(isinstance(event, TurnEnded) for event in events)):
        return await _take_back(tx, action, changes)
    await _restore_all(tx, action, [change for change in changes if change.id in ids])
    await actions.rewrite(tx.session, action.number, rest, State.UNDOABLE)
    tx.announce(Undone(action.number, Ref.of(ship)))
    return [
        e for e in _doings_of({ship.id}, events) if isinstance(e, Arrived) or (e.actor and e.actor.id in ids)
    ]


async def _take_back(tx: Tx, action: Action, changes: list[Change]) -> list[AnyEvent]:
    """Returns what the action had said, less any move that was taken back before."""
    await _restore_all(tx, action, changes)
    await _strike_off(tx, action)
    return _doings_of({change.id for change in changes}, action.read_events())


async def _strike_off(tx: Tx, action: Action) -> None:
    await actions.rewrite(tx.session, action.number, [], State.UNDONE)
    tx.announce(Undone(action.number))


def _doings_of(ships: set[int], events: Sequence[AnyEvent]) -> list[AnyEvent]:
    """Without other ships' moves and shots, and what followed from each."""
    kept, is_theirs = [], True
    for event in events:
        if event.is_move or isinstance(event, Attacked | TurnEnded | RoundBegan):
            is_theirs = event.actor is None or event.actor.id in ships or isinstance(event, TurnEnded)
        if is_theirs:
            kept.append(event)
    return kept


async def _conclude(tx: Tx, undone: list[AnyEvent], ship: Ship | None) -> Outcome:
    for actor in [event.actor for event in undone if event.finishes_a_move and event.actor]:
        # A reserve may have arrived and flown in the action that was taken back.
        flown = tx.world.ships.get(actor.id)
        if flown and (first_half := await _undoable(tx, flown.last_move)) and _flies(first_half, flown):
            # If something has come between the two halves, the side is to be chosen again.
            with suppress(Refusal):
                undone = [*await _take_back_part(tx, first_half, flown), *undone]
    if battle := tx.world.battles.get(tx.battle_id or 0):
        order.settle(tx, battle)
    undone = [
        e for e in undone if not (isinstance(e, Note) or (isinstance(e, Altered | Edited) and e.lasting))
    ]
    outcome = report(tx, ship, tuple(undone))
    if outcome.battle is None and any(isinstance(e, Edited) and lacks_figures(e) for e in outcome.undone):
        # Off the map that edit was private, and so is taking it back.
        return replace(outcome, private=tx.sight.events(undone))
    return outcome


async def _restore_all(tx: Tx, action: Action, changes: list[Change]) -> None:
    battle = await tx.session.recall_battle(action.battle) if action.battle else None
    if battle is not None:
        rights.need_runner(tx, battle, "undo")
    reverting.restore(tx, action, changes)
    if battle is not None:
        tx.battle_id = battle.id
        _need_sound(tx, battle.id)


def _need_sound(tx: Tx, id: int) -> None:
    """Removing a ship or erasing a member's data leaves gaps in the record, which an undo cannot cross."""
    battle, ships = tx.world.battles.get(id), tx.world.ships_in(id)
    sound = not ships
    if battle is not None:
        sound = (
            tx.world.battles_in(battle.channel) == [battle]
            and set(battle.waiting) <= {ship.id for ship in ships}
            and all(ship.placed.team < len(battle.teams) for ship in ships)
        )
    if not sound:
        raise Refusal("That cannot be undone: a ship that took part has been erased since.")
