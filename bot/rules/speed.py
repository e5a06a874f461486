"""How fast a Saga ship may fly next, and the two speed actions."""

from dataclasses import dataclass, replace

from bot.rules.checks import Check
from bot.rules.ships import HALF_SPEED, Flight, SagaSheet, at_condition, is_disabled

INCREASE_DC = 20
#: The speed that charts, menus and suggestions start from when a ship has none yet.
USUAL_SPEED = 3


@dataclass(frozen=True, slots=True)
class SpeedRules:
    """The numbers for Change Vehicle Speed, which a server may set."""

    change_dc: int = 15
    change_step: int = 5

    def dc(self, steps: int) -> int:
        return self.change_dc + self.change_step * (steps - 2)


def maximum(sheet: SagaSheet, flight: Flight, top_speed: int) -> int:
    rated = sheet.max_speed // 2 if flight.condition >= HALF_SPEED else sheet.max_speed
    return min(rated + (flight.boost or 0), top_speed)


def legal_speeds(sheet: SagaSheet, flight: Flight, top_speed: int) -> range:
    """The speeds of the next maneuver. Refusals, autocomplete, buttons and the navigator all ask here."""
    if is_disabled(sheet, flight):
        return range(0)
    most = maximum(sheet, flight, top_speed)
    if flight.speed is None:
        return range(most + 1)
    granted = flight.speed if flight.change_to is None else flight.change_to
    slowest = max(0, min(flight.speed - 1, granted, most))
    return range(slowest, min(max(flight.speed + 1, granted), most) + 1)


def increase_dc(boost: int) -> int:
    """The total that raises the maximum by this much."""
    return INCREASE_DC + 5 * (boost - 1)


def boost_for(margin: int) -> int:
    return 1 + margin // 5


def after_increase(sheet: SagaSheet, flight: Flight, check: Check) -> Flight:
    if check.passed:
        return replace(flight, boost=boost_for(check.margin))
    return at_condition(sheet, replace(flight, boost=0), flight.condition + 1)


def after_change(sheet: SagaSheet, flight: Flight, check: Check, to: int) -> Flight:
    tried = replace(flight, change_tried=True, change_to=to if check.passed else None)
    return at_condition(sheet, tried, flight.condition + check.failed_badly)
