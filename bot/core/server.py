"""A server's settings and maneuver table, and erasing data."""

from dataclasses import dataclass, replace

from bot.core import deploying, order, rights
from bot.core.context import Tx
from bot.rules import limits
from bot.rules.errors import Refusal
from bot.rules.maneuvers import ManeuverTable, published_table
from bot.store import actions, drafts, erase
from bot.store.actions import Change, State, Undoable
from bot.store.records import Battle, Choices, Macros, Pilot, Settings, Ship


def settings(tx: Tx) -> Settings:
    return tx.world.settings


def own_settings(tx: Tx) -> Settings:
    rights.need_server(tx)
    return tx.world.settings


def change_settings(
    tx: Tx, gm_role: int | None, clear_role: bool, change_dc: int | None, change_step: int | None
) -> Settings:
    rights.need_gm(tx, "change the settings")
    limits.check_figures(change_dc=change_dc, change_step=change_step)
    if gm_role == tx.caller.server:
        raise Refusal(
            "That role is everyone's, and would show hidden ships to all. Choose a role that only GMs have."
        )
    old = tx.world.settings
    speed_rules = replace(
        old.speed_rules,
        change_dc=old.speed_rules.change_dc if change_dc is None else change_dc,
        change_step=old.speed_rules.change_step if change_step is None else change_step,
    )
    return tx.keep(
        replace(old, gm_role=gm_role or (None if clear_role else old.gm_role), speed_rules=speed_rules)
    )


def table(tx: Tx) -> ManeuverTable:
    return tx.world.table


@dataclass(frozen=True, slots=True)
class NewTable:
    #: None is the published table.
    table: ManeuverTable | None
    over: int


@dataclass(frozen=True, slots=True)
class TablePreview:
    draft: str
    old: ManeuverTable
    new: ManeuverTable


def may_change_table(tx: Tx) -> None:
    rights.need_gm(tx, "change the maneuver table")


async def propose_table(tx: Tx, new: ManeuverTable | None) -> TablePreview:
    may_change_table(tx)
    if (new or published_table()) == tx.world.table:
        raise Refusal("This server already uses that table, so there is nothing to change.")
    wanted = NewTable(None if new == published_table() else new, tx.world.settings.revision)
    return TablePreview(
        await drafts.save(tx.session, tx.user, wanted), tx.world.table, new or published_table()
    )


async def replace_table(tx: Tx, draft: str) -> Settings:
    may_change_table(tx)
    wanted = await drafts.take(tx.session, tx.user, NewTable, draft)
    if wanted.over != tx.world.settings.revision:
        raise Refusal("That button is stale: the server's rules have changed since. Run the command again.")
    return tx.keep(replace(tx.world.settings, table=wanted.table))


async def cancel(tx: Tx, draft: str) -> None:
    await drafts.discard(tx.session, tx.user, draft)


@dataclass(frozen=True, slots=True)
class Erasure:
    whole_server: bool
    ships: int
    pilots: int


def _may_erase(tx: Tx, whole_server: bool) -> None:
    if whole_server:
        rights.need_server(tx)
        if not tx.caller.manages_server:
            raise Refusal(
                "Only someone with Manage Server may erase the server's data. scope:me erases your own."
            )


async def propose_erasure(tx: Tx, whole_server: bool) -> tuple[str, Erasure]:
    _may_erase(tx, whole_server)
    ships = sum(whole_server or ship.owner == tx.user for ship in tx.world.ships.values())
    pilots = sum(whole_server or pilot.owner == tx.user for pilot in tx.world.pilots.values())
    erasure = Erasure(whole_server, ships, pilots)
    return await drafts.save(tx.session, tx.user, erasure, life=15 * 60), erasure


async def forget(tx: Tx, draft: str) -> Erasure:
    erasure = await drafts.take(tx.session, tx.user, Erasure, draft)
    _may_erase(tx, erasure.whole_server)
    tx.logged = False
    if erasure.whole_server:
        for key in tx.world.keys():  # noqa: SIM118 (a World is not a dict)
            tx.erase(key)
        await erase.server_history(tx.session)
        return erasure
    world = tx.world
    for ship in [ship for ship in world.ships.values() if ship.owner == tx.user]:
        if ship.token:
            deploying.withdraw(tx, ship)
        tx.erase((Ship, ship.id))
    for pilot in world.pilots_of(tx.user):
        tx.erase((Pilot, pilot.id))
    others: list[Undoable] = [*world.ships.values(), *world.battles.values()]
    for record in others:
        if (cleared := _without(record, tx.user)) and cleared is not record:
            tx.keep(cleared)
    for battle in list(world.battles.values()):
        order.settle(tx, battle)
    tx.erase((Macros, tx.user))
    tx.erase((Choices, tx.user))
    await erase.member_history(tx.session, tx.user)
    # The copies kept for undo and replay lose the member too, and nothing else.
    for action in await actions.mentioning(tx.session, tx.user):
        changes = [
            Change(_without(change.before, tx.user), _without(change.after, tx.user))
            for change in actions.decode_changes(action.changes)
            if all(getattr(record, "owner", None) != tx.user for record in (change.before, change.after))
        ]
        await actions.rewrite(tx.session, action.number, changes, State.UNDOABLE if changes else State.FINAL)
    return erasure


def _without(record: Undoable | None, user: int) -> Undoable | None:
    if isinstance(record, Ship) and user in record.crew:
        return replace(record, crew=tuple(member for member in record.crew if member != user))
    return replace(record, gm=0) if isinstance(record, Battle) and record.gm == user else record
