"""Adding a ship from a stat block: what was read is shown first, and what is missing is asked for."""

from dataclasses import dataclass, replace
from typing import Any

from bot.core import rights, ships
from bot.core.context import Tx
from bot.core.ships import Card, Details
from bot.rules import checks, limits
from bot.rules.errors import Refusal
from bot.rules.ships import Figures, Flight, SagaSheet, make_sheet, missing_figures, read_size
from bot.rules.text import quoted, read_integer
from bot.rules.turning import read_mc
from bot.sheets.statblock import StatBlock
from bot.store import drafts


@dataclass(frozen=True, slots=True)
class Pasted:
    draft: str
    block: StatBlock
    missing: tuple[str, ...]
    #: The Pilot total that these figures give with the stock crew.
    pilot_total: int | None


def _preview(tx: Tx, draft: str, block: StatBlock) -> Pasted:
    missing = missing_figures(block.figures, block.spelljammer)
    total = None
    if not missing and isinstance(sheet := make_sheet(block.figures), SagaSheet) and sheet.crew_quality:
        total = checks.net(
            checks.pilot_terms(checks.stock_crew(sheet.crew_quality), sheet, Flight(), maneuver=False)
        )
    if block.name is None or tx.world.ship_names.get(block.name) is not None:
        missing.insert(0, "name")
    return Pasted(draft, block, tuple(missing), total)


async def begin(tx: Tx, block: StatBlock) -> Pasted:
    rights.need_server(tx)
    return _preview(tx, await drafts.save(tx.session, tx.user, block), block)


def _read(name: str, text: str) -> Any:
    if name in ("size", "mc"):
        return read_size(text) if name == "size" else read_mc(text)
    if (number := read_integer(text)) is None:
        raise Refusal(f"{name} must be a whole number, not {quoted(text)}.")
    limits.check_figures(**{name: number})
    return number


async def fill_in(tx: Tx, draft: str, answers: dict[str, str]) -> Pasted:
    block = await drafts.load(tx.session, tx.user, StatBlock, draft)
    figures = block.figures.given() | {
        name: _read(name, text) for name, text in answers.items() if name != "name"
    }
    name = ships.free_name(tx, answers["name"]) if "name" in answers else block.name
    block = replace(block, name=name, figures=Figures(**figures), notes=())
    return _preview(tx, await drafts.save(tx.session, tx.user, block, draft), block)


async def add(tx: Tx, draft: str) -> Card:
    block = await drafts.take(tx.session, tx.user, StatBlock, draft)
    return ships.add(tx, Details(block.name, block.figures, hidden=rights.is_gm(tx)))
