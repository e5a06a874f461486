"""An action's shots, as a map draws them."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.state.events import AnyEvent, Attacked, Damaged, Ruled


class Volley(NamedTuple):
    """All that one ship fired at another."""

    shooter: int
    target: int
    hit: bool = False
    #: As rolled, which everyone may know.
    damage: int | None = None


def volleys(events: Iterable[AnyEvent]) -> list[Volley]:
    found: dict[tuple[int, int], Volley] = {}
    pair = None
    for event in events:
        # A shot that waits for the GM's ruling is drawn once it has one.
        if isinstance(event, Attacked | Ruled) and event.ship and event.hit is not None:
            pair = event.ship.id, event.target.id
            volley = found.get(pair, Volley(*pair))
            found[pair] = volley._replace(hit=volley.hit or event.hit)
        elif event.is_move:
            pair = None
        elif isinstance(event, Damaged) and pair and pair[1] == event.ship.id:
            found[pair] = found[pair]._replace(damage=(found[pair].damage or 0) + event.amount.total)
    return list(found.values())
