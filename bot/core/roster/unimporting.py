"""/undo, which may meet a large import. Taking that back is planned outside the lock, as making it was."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.core.kernel import reverting, undo
from bot.core.kernel.caller import Caller
from bot.core.kernel.outcome import Outcome
from bot.core.kernel.runner import Core
from bot.core.kernel.transaction import Tx
from bot.core.kernel.undo import Rehearsal
from bot.core.roster.planning import Snapshot
from bot.rules.errors import Refusal
from bot.store import actions
from bot.store.actions import Action

#: Characters of stored changes: about a hundred new ships. Less takes a few milliseconds to undo.
LARGE = 50_000

#: Runs a job in a thread.
RunJob = Callable[[Callable[[], Rehearsal | None]], Awaitable[Rehearsal | None]]


async def undo_last(core: Core, caller: Caller, run_job: RunJob, offered: int | None = None) -> Outcome:
    large = await core.read(caller, _large_import)
    rehearsal = await run_job(partial(_rehearse, *large)) if large else None
    return await core.write(caller, undo.undo_last, offered, rehearsal)


async def _large_import(tx: Tx) -> tuple[Snapshot, Action] | None:
    last = await actions.last_undoable(tx.session, tx.caller.channel, None)
    return (Snapshot(tx), last) if last and last.battle is None and len(last.changes or "") > LARGE else None


def _rehearse(snapshot: Snapshot, action: Action) -> Rehearsal | None:
    scratch, was = snapshot.scratch(), snapshot.before.world
    if not (changes := reverting.outstanding(scratch, action)):
        return None

    def holds(tx: Tx) -> bool:
        parts = ("last_id", "settings", "ships", "pilots", "battles")
        return all(getattr(tx.world, part) == getattr(was, part) for part in parts)

    try:
        reverting.restore(scratch, action, changes)
    except Refusal as refusal:
        return Rehearsal(action, holds, partial(_refuse, refusal))
    writes = snapshot.writes(scratch)
    removed = [change.key for change in changes if scratch.world.get(*change.key) is None]

    async def restore(tx: Tx) -> None:
        await snapshot.apply(tx, writes)
        for key in removed:
            tx.remove(key)

    return Rehearsal(action, holds, restore)


async def _refuse(refusal: Refusal, tx: Tx) -> None:
    raise refusal
