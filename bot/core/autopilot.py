"""Flying NPCs for the GM: the navigator's best move against the nearest enemy, with real checks."""

from bot.core import finding, helm, jamming, maneuvering, navigator, order, rights, seat, turns
from bot.core.context import Tx
from bot.core.outcome import Outcome, finish, is_automatic
from bot.rules import navigation
from bot.rules.errors import Refusal
from bot.rules.maneuvers import Side
from bot.store.records import Ship


def _nearest_enemy(tx: Tx, ship: Ship) -> Ship:
    here = ship.placed
    enemies = [other for other in tx.world.ships_in(here.battle) if other.placed.team != here.team]
    enemies = [other for other in enemies if not other.flight.destroyed]
    if not enemies:
        raise Refusal(f"{ship.name} has no enemy to fly at. /battle place can put a ship on another team.")
    return min(enemies, key=lambda other: (other.disabled, here.pose.hex.distance(other.placed.pose.hex)))


def _fly(tx: Tx, ship: Ship) -> None:
    order.need_move(tx, ship)
    target = _nearest_enemy(tx, ship).placed.pose
    if ship.saga:
        taken = seat.usual(tx, ship)
        best = navigation.rank(helm.legal_options(tx, taken, ship), target)[0]
        scores = [navigation.score(trail.end, target) for trail in best.fallbacks]
        maneuvering.fly(tx, taken, best.maneuver, Side.RIGHT if scores[1:] > scores[:1] else Side.LEFT)
    else:
        reach, sheet = navigator.reach_of(ship), jamming.jammer_sheet(ship)
        (end,) = navigation.best_poses(reach, target, 1)
        jamming.fly(tx, jamming.Rating(sheet.mc, sheet.sr, ship), navigator.path_to(reach, end))


def fly_one(tx: Tx, turn: int, id: int) -> Outcome:
    """One ship's move. Its turn stays open, so that it can shoot."""
    rights.need_runner(tx, turns.current(tx, turn), "use the autopilot")
    ship = finding.ship_on_map(tx, id)
    _fly(tx, ship)
    return finish(tx, ship)


def fly_all(tx: Tx, turn: int) -> Outcome:
    """Fly each NPC and end its turn, up to the next player's turn. None flies twice."""
    battle = start = turns.current(tx, turn)
    rights.need_runner(tx, battle, "use the autopilot")
    flown: set[int] = set()
    while not (battle.free and battle.round > start.round):
        ship = next(
            (s for s in order.awaited(tx, battle) if is_automatic(battle, s) and s.id not in flown), None
        )
        if ship is None:
            break
        # Twice, if it is owed a move that was undone.
        while order.may_move(tx, tx.world.ships[ship.id]):
            _fly(tx, tx.world.ships[ship.id])
        flown.add(ship.id)
        turns.end_turn_of(tx, tx.world.ships[ship.id])
        battle = order.settle(tx, tx.world.battles[battle.id])
    if not flown:
        raise Refusal("No NPC is waiting to move. /battle status shows who is.")
    return finish(tx)
