"""The button that spends a Force Point."""

from bot.core.kernel import rights, undo
from bot.core.kernel.outcome import Outcome, finish
from bot.core.kernel.transaction import Tx
from bot.games.saga import force
from bot.rules.errors import Refusal
from bot.state.events import Attacked
from bot.store import actions
from bot.store.actions import Action, State

_TOO_LATE = (
    "It is too late for a Force Point on that roll: the ship, its target or the turn has changed since."
)


async def _workings(tx: Tx, number: int) -> list[Action]:
    """An action and then, if Force Points made it, each earlier working of the same rolls."""
    action = await actions.numbered(tx.session, number)
    if action is None or action.state not in (State.FINAL, State.UNDOABLE):
        raise Refusal(_TOO_LATE)
    spent = force.point_spent_in(action.read_events())
    return [action, *(await _workings(tx, spent.action) if spent else ())]


async def spend(tx: Tx, number: int, place: int | None = None) -> Outcome:
    """``place`` is the roll's among the action's events. With none, it is the first that failed."""
    workings = await _workings(tx, number)
    told = [working.read_events() for working in workings]
    failure = next(
        (each for each in force.failures_in(tx.world, told[0]) if place in (None, each.place)), None
    )
    if failure is None:
        raise Refusal(_TOO_LATE)
    battle = tx.world.battles.get(workings[0].battle or 0)
    concerned = [
        ref
        for event in force.deeds_of(told[0])
        for ref in (event.actor, event.target if isinstance(event, Attacked) else None)
        if ref
    ]
    ships = [tx.world.ships.get(ref.id) for ref in concerned]
    if any(ship is None or ship.revision > number for ship in ships) or (battle and battle.revision > number):
        raise Refusal(_TOO_LATE)
    rolled_it = workings[-1].member == tx.user and not force.is_a_defence(failure)
    if not (rolled_it or rights.acts_for(tx, failure.character.owner) or rights.runs(tx, battle)):
        raise Refusal("That Force Point is not yours to spend.")
    for working in workings:
        undo.rewind(tx, working)
    if failure.event.ship:
        tx.save(tx.world.ships[failure.event.ship.id])
    else:
        # With no ship to mark as changed, this is what keeps the button from working twice.
        await actions.rewrite(tx.session, number, [], State.UNDONE)
    force.spend(tx, number, told, failure)
    return finish(tx, ships[0] if ships else None)
