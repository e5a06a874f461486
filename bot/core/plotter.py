"""The private step plotter for a spelljammer."""

from dataclasses import dataclass, replace

from bot.core import finding, jamming, order
from bot.core.context import Tx
from bot.core.jamming import Rating
from bot.core.outcome import Outcome, Table, finish, table_of
from bot.core.panels import NO_ADVICE, Advice, Moment, moment_of, ship_at
from bot.rules import limits, turning
from bot.rules.errors import Refusal
from bot.rules.turning import MC
from bot.store import drafts

BACK = "B"


@dataclass(frozen=True, slots=True)
class Plot:
    mc: MC
    sr: int
    moment: Moment | None
    path: str = ""
    advice: Advice = NO_ADVICE


@dataclass(frozen=True, slots=True)
class Plotter:
    draft: str
    plot: Plot
    rating: Rating
    table: Table | None

    @property
    def steps(self) -> str:
        """The steps that are legal next."""
        plot = self.plot
        return turning.next_steps(plot.mc, plot.sr, plot.path) if len(plot.path) < limits.PATH else ""

    @property
    def complete(self) -> bool:
        return turning.is_legal(self.plot.mc, self.plot.sr, self.plot.path)


async def _show(tx: Tx, plot: Plot, rated: Rating, draft: str | None = None) -> Plotter:
    battle = tx.battle_of(rated.ship) if rated.ship else None
    draft = await drafts.save(tx.session, tx.user, plot, draft)
    return Plotter(draft, plot, rated, table_of(tx, battle) if battle else None)


async def open_for(tx: Tx, rated: Rating, advice: Advice = NO_ADVICE) -> Plotter:
    if rated.ship is not None:
        order.need_move(tx, rated.ship)
    moment = moment_of(tx, rated.ship) if rated.ship else None
    return await _show(
        tx, Plot(rated.mc, rated.sr, moment, advice.picks[0].move if advice.picks else "", advice), rated
    )


async def open_plotter(tx: Tx, mc: MC, sr: int, ship: int | None) -> Plotter:
    limits.check_figures(sr=sr)
    return await open_for(tx, Rating(mc, sr) if ship is None else jamming.rating(tx, mc, sr, ship))


def _rating(tx: Tx, plot: Plot) -> Rating:
    return Rating(plot.mc, plot.sr, ship_at(tx, plot.moment) if plot.moment else None)


async def step(tx: Tx, draft: str, letter: str) -> Plotter:
    plot = await drafts.load(tx.session, tx.user, Plot, draft)
    rated = _rating(tx, plot)
    if letter != BACK and letter not in Plotter(draft, plot, rated, None).steps:
        raise Refusal("That step is not legal from where the path now ends. Use the buttons that are lit.")
    return await _show(
        tx, replace(plot, path=plot.path[:-1] if letter == BACK else plot.path + letter), rated, draft
    )


async def choose(tx: Tx, draft: str, pick: int) -> Plotter:
    plot = await drafts.load(tx.session, tx.user, Plot, draft)
    return await _show(tx, replace(plot, path=plot.advice.picks[pick].move), _rating(tx, plot), draft)


async def fly(tx: Tx, draft: str) -> Outcome:
    plot = await drafts.take(tx.session, tx.user, Plot, draft)
    rated = _rating(tx, plot)
    jamming.fly(tx, rated, plot.path)
    finding.remember(tx, rated.ship)
    return finish(tx, rated.ship)
