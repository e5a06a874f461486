"""Looking at a battle: the table, ranges, the log and the replay."""

from dataclasses import dataclass

from bot.core import finding, rights
from bot.core.context import Tx
from bot.core.outcome import Table, table_of
from bot.rules.errors import Refusal
from bot.rules.text import fold
from bot.store import actions
from bot.store.actions import Action
from bot.store.records import Battle, Ship

LOG_PAGE = 8
NEWEST = 2**62


def table(tx: Tx) -> Table:
    return table_of(tx, rights.need_battle(tx))


def table_with_rights(tx: Tx) -> tuple[Table, frozenset[int]]:
    """The table, and the ships whose figures the caller may see."""
    shown = table(tx)
    return shown, frozenset(ship.id for ship in shown.ships if rights.may_see(tx, ship))


def focused(tx: Tx, focus: str | None) -> tuple[Table, tuple[Ship, ...]]:
    """The table, and the ships to frame; none frames them all."""
    shown = table(tx)
    if focus is None:
        return shown, shown.in_the_action
    everything = fold(finding.spellings(focus)[-1]) == "all"
    return shown, () if everything else (finding.ship_on_map(tx, focus),)


def pair(tx: Tx, which: str | None, target: str) -> tuple[Ship, Ship]:
    other = finding.ship_on_map(tx, target)
    battle = rights.need_battle(tx)
    onlooker = which is None and not finding.own_ships_in_battle(tx)
    ship = finding.ship_on_map(tx, battle.active if onlooker else which)
    if ship.id == other.id:
        raise Refusal(f"That is the range from {ship.name} to itself. Name another ship or target.")
    return ship, other


def last_battle(tx: Tx, id: int | None = None) -> Battle:
    """The channel's battle, or the last one fought there."""
    rights.need_server(tx)
    battle = tx.world.last_battle(tx.caller.channel) if id is None else tx.world.battles.get(id)
    if battle is None:
        raise Refusal("No battle has been fought in this channel. Start one with /battle start.")
    return battle


@dataclass(frozen=True, slots=True)
class LogPage:
    battle: Battle
    actions: list[Action]
    has_older: bool
    has_newer: bool


async def log_page(tx: Tx, id: int | None = None, start: int = NEWEST, older: bool = True) -> LogPage:
    battle = last_battle(tx, id)
    found = await actions.of_battle(tx.session, battle.id, start, LOG_PAGE + 1, older=older)
    more = len(found) > LOG_PAGE
    if older:
        return LogPage(battle, found[-LOG_PAGE:], more, start != NEWEST)
    return LogPage(battle, found[:LOG_PAGE], True, more)


async def history(
    tx: Tx, id: int | None, after: int, count: int, changes: bool
) -> tuple[Battle, list[Action]]:
    """A stretch of the log. A long one is read in several, so that it holds nobody up."""
    battle = last_battle(tx, id)
    return battle, await actions.of_battle(tx.session, battle.id, after, count, changes=changes)
