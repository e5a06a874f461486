"""What is done for a player who is away: by their own or the GM's word, or by the battle's clock."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.core.battle import turns
from bot.core.kernel import lookup, rights
from bot.core.kernel.album import Album
from bot.core.kernel.caller import Caller
from bot.core.kernel.outcome import Outcome, finish, report
from bot.core.kernel.runner import Core
from bot.core.kernel.sight import Sight
from bot.core.kernel.suggestions import Ships, matching_on_map
from bot.core.kernel.transaction import Tx
from bot.core.navigation import autopilot
from bot.fight import absence, clock, order
from bot.fight.clock import Alarm, Task
from bot.rules.errors import Refusal
from bot.rules.pace import Absent, Pace, Stop
from bot.state.events import Ref
from bot.state.fight import Fight
from bot.state.offers import EndBattleOffer
from bot.state.pace import AutopilotSet, Clock, ClockStopped, Reminded, StoodIn, TakeBackOffer
from bot.state.records import Battle, Record, Ship
from bot.state.seat import Seat
from bot.store import clocks

_TAKE_BACK_BUTTONS = 5


def _stand_in(
    fight: Fight,
    battle: Battle,
    due: Callable[[Battle], Collection[Ship]],
    absent: Absent,
    overdue: bool = False,
) -> None:
    def as_its_owner_sees(seat: Seat) -> Seat:
        return Sight(fight.world, Album(), seat.flown.owner).seat(seat)

    absence.stand_in(fight, battle, due, absent, as_its_owner_sees, overdue)


def _has_a_say(tx: Tx, ship: Ship) -> bool:
    return tx.user == ship.owner or rights.runs(tx, tx.battle)


def suggest(tx: Tx, typed: str, on: bool | None) -> Ships:
    """The ships that the caller may hand over or, with ``on`` False, take back."""
    battle, found = rights.need_battle(tx), {}
    for ship in matching_on_map(tx, typed):
        is_flown = ship.id in battle.autopilot
        may_be_set = is_flown or (on is not False and tx.sight.sees(ship) and not ship.damage.destroyed)
        if may_be_set and _has_a_say(tx, ship):
            found[ship.name] = "on autopilot" if is_flown else ship.placed.pose.hex.number
    return found


def _to_hand_over(tx: Tx, which: str | int, to_fly: bool = True) -> tuple[Battle, Ship]:
    battle, ship = rights.need_battle(tx), lookup.ship_on_map(tx, which)
    if not _has_a_say(tx, ship):
        what = "hand it to the autopilot" if to_fly else "take it off autopilot"
        raise Refusal(f"Only {ship.name}'s owner or the battle's GM may {what}.")
    if to_fly and not tx.sight.sees(ship):
        raise Refusal(
            f"{ship.name} is hidden from you, so you may not have it flown. /battle next ends its turn."
        )
    return battle, ship


def _take_back_offers(battle: Battle, ships: Iterable[Ship]) -> tuple[TakeBackOffer, ...]:
    """For a player who comes back, and finds their ship being flown."""
    players = [ship for ship in ships if not clock.is_gms(battle, ship)]
    return tuple(TakeBackOffer(ship.id, ship.name) for ship in players[:_TAKE_BACK_BUTTONS])


def _set_autopilot(tx: Tx, battle: Battle, ship: Ship, on: bool) -> Outcome:
    others = tuple(id for id in battle.autopilot if id != ship.id)
    tx.battle_id = tx.save(replace(battle, autopilot=(*others, ship.id) if on else others)).id
    tx.announce(AutopilotSet(Ref.of(ship), on))
    return report(tx)


def _leave_to_it(tx: Tx, which: str) -> Outcome:
    """An owner is told when somebody else does this, since they will not be pinged for a turn again."""
    battle, ship = _to_hand_over(tx, which)
    is_news = ship.id not in battle.autopilot and ship.owner != tx.user and not clock.is_gms(battle, ship)
    outcome = _set_autopilot(tx, battle, ship, on=True)
    return replace(outcome, pings=(ship.owner,) if is_news else (), offers=_take_back_offers(battle, [ship]))


def take_back(tx: Tx, which: str | int) -> Outcome:
    battle, ship = _to_hand_over(tx, which, to_fly=False)
    if ship.id not in battle.autopilot:
        raise Refusal(f"{ship.name} is not on autopilot, so its player flies it already.")
    # Whoever has been away is shown whose turn it is, with that turn's buttons.
    return replace(_set_autopilot(tx, battle, ship, on=False), new_turn=True)


def _one_turn(tx: Tx, which: str) -> autopilot.Job:
    battle, ship = _to_hand_over(tx, which)
    order.need_able(ship, "fly")
    if why := order.why_not_its_turn(tx.world, battle, ship):
        raise Refusal(f"{why} With on:True the autopilot takes each of its turns as it comes.")

    def play(fight: Fight) -> None:
        _stand_in(fight, battle, lambda now: [ship] if ship.id in now.waiting else [], Absent.AUTOPILOT)

    return autopilot.Job(autopilot.records_of(tx), play)


async def hand_over(core: Core, caller: Caller, which: str, on: bool | None) -> Outcome:
    if on is None:
        return await autopilot.play_apart(core, caller, partial(_one_turn, which=which))
    return await core.write(caller, _leave_to_it if on else take_back, which)


def skip(tx: Tx, id: int, round: int) -> Outcome:
    """End the turns of one ship's player, and of nobody else."""
    battle, ship = turns.need_round(tx, round), lookup.ship_on_map(tx, id)
    rights.need_runner(tx, battle, "skip a player")
    called = clock.called(tx.world, battle)
    if ship not in called:
        raise Refusal(f"That button is stale: {ship.name} is not awaited. /battle status shows who is.")
    theirs = [other for other in called if other.players == ship.players]
    _stand_in(tx, battle, absence.with_their_next(tx.world, theirs), Absent.PASS)
    return finish(tx)


class _Plan(NamedTuple):
    battle: Battle
    records: list[Record]
    clock: Clock
    alarms: list[Alarm]

    @property
    def pace(self) -> Pace:
        return self.battle.pace or Pace()

    @property
    def ends_turns(self) -> bool:
        task = self.alarms[0].task
        return task is Task.AUTOPILOT or (task is Task.DEADLINE and self.pace.absent is not Absent.WAIT)


async def _plan(tx: Tx) -> _Plan | None:
    """None if nothing is due."""
    if (battle := tx.battle) is None or not clock.is_needed(battle):
        return None
    now = clock.wound(await clocks.load(tx.session, battle.id), tx.world, battle, tx.now, (), by_member=False)
    alarms = clock.due(now, battle, tx.now)
    return _Plan(battle, autopilot.records_of(tx), now, alarms) if alarms else None


def _play(plan: _Plan, fight: Fight) -> None:
    world = fight.world
    if plan.alarms[0].task is Task.DEADLINE:
        late = absence.with_their_next(world, [world.ships[alarm.ship] for alarm in plan.alarms])
        _stand_in(fight, plan.battle, late, plan.pace.absent, overdue=True)
    else:
        flown = {*plan.battle.autopilot} - {id for id, wait in plan.clock.waits.items() if wait.given_back}
        _stand_in(
            fight,
            plan.battle,
            lambda battle: [ship for ship in clock.called(world, battle) if ship.id in flown],
            Absent.AUTOPILOT,
        )


def _remind(tx: Tx, plan: _Plan, ships: list[Ship]) -> Outcome:
    pace, started = plan.pace, min(plan.clock.waits[ship.id].started for ship in ships)
    tx.announce(Reminded(tuple(map(Ref.of, ships)), pace.deadline and started + pace.deadline, pace.absent))
    members = (member for ship in ships for member in absence.awaited_members(tx.world, ship))
    return replace(report(tx), new_turn=True, pings=tuple(dict.fromkeys(members)))


def _tell_the_gm(tx: Tx, battle: Battle, ships: list[Ship]) -> Outcome:
    tx.announce(StoodIn(tuple(map(Ref.of, ships)), Absent.WAIT, overdue=True))
    return replace(report(tx), new_turn=True, pings=_gm(battle), offers=turns.skips(battle, ships))


def _tell(tx: Tx, plan: _Plan) -> Outcome:
    """It changes nothing but the clock, so it stays out of the log and out of the way of /undo."""
    task, ships = plan.alarms[0].task, [tx.world.ships[alarm.ship] for alarm in plan.alarms]
    tx.logged = False
    late = [ship for ship in ships if task is Task.DEADLINE or plan.clock.waits[ship.id].reported]
    notice = _tell_the_gm(tx, plan.battle, late) if late else _remind(tx, plan, ships)
    if order.is_won(tx.world, plan.battle):
        notice = replace(notice, offers=(EndBattleOffer(), *notice.offers))
    # The first may have arrived after all, so a repeat pings nobody.
    return replace(notice, pings=()) if task is Task.REPEAT else notice


def _gm(battle: Battle) -> tuple[int, ...]:
    """Nobody, if their data has been erased."""
    return (battle.gm,) if battle.gm else ()


async def _carry_out(tx: Tx, plan: _Plan, played: Fight | None) -> Outcome | None:
    """Under the server's lock, so that of any number who planned the same, one finds it still due."""
    if await _plan(tx) != plan:
        return None
    tx.battle_id = plan.battle.id
    if played is None:
        return _tell(tx, plan)
    autopilot.adopt(tx, plan.records, played)
    has_idled = clock.has_idled(plan.clock, tx.world.battles[plan.battle.id])
    if has_idled:
        tx.announce(ClockStopped(Stop.IDLE))
    outcome = finish(tx)
    flown = [tx.world.ships[alarm.ship] for alarm in plan.alarms if alarm.task is Task.AUTOPILOT]
    pings = (*outcome.pings, *_gm(plan.battle)) if has_idled else outcome.pings
    offers = (*outcome.offers, *_take_back_offers(plan.battle, flown))
    return replace(outcome, pings=tuple(dict.fromkeys(pings)), offers=offers)


async def ring(core: Core, caller: Caller) -> Outcome | None:
    """Do the first thing that is due in the caller's channel. None if nothing is, or it has changed."""
    if (plan := await core.read(caller, _plan)) is None:
        return None
    played = await autopilot.on_a_copy(core, plan.records, partial(_play, plan)) if plan.ends_turns else None
    return await core.write(caller, _carry_out, plan, played)


async def _note_delivery(tx: Tx, ships: set[int]) -> None:
    tx.logged = False
    if (battle := tx.battle) and (stored := await clocks.load(tx.session, battle.id)):
        now = clock.delivered(stored, ships)
        await clocks.save(tx.session, battle, now, clock.next_due(now, battle), tx.now)


async def confirm(core: Core, caller: Caller, rung: Outcome) -> None:
    """Call it once Discord has taken what ``ring`` gave, or a notice will be repeated."""
    match rung.events:
        case (Reminded(ships) | StoodIn(ships, Absent.WAIT),):
            await core.write(caller, _note_delivery, {ship.id for ship in ships})


async def reset(tx: Tx, id: int, stop: Stop | None = None) -> None:
    """Work out anew when a battle's clock is due, or stop it."""
    tx.logged = False
    if not clock.is_needed(tx.world.battles.get(id)):
        await clocks.remove(tx.session, id)
        return
    tx.battle_id = id
    if stop:
        tx.announce(ClockStopped(stop))
