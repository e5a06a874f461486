"""Refusals that come with a way forward."""

from dataclasses import dataclass

from bot.rules.checks import Odds
from bot.rules.errors import Refusal
from bot.store.records import Ship


@dataclass(frozen=True, slots=True)
class Pin:
    """A ship as it stood when a button was made."""

    id: int
    revision: int

    @classmethod
    def of(cls, ship: Ship) -> "Pin":
        return cls(ship.id, ship.revision)


@dataclass(frozen=True, slots=True)
class SpeedOffer:
    ship: Pin
    #: The speed for Change Vehicle Speed; None for Increase Vehicle Speed.
    to: int | None
    dc: int
    #: The odds of getting all that the wanted speed needs.
    odds: Odds
    pilot: int | None
    #: The maneuver to offer once it works.
    code: str


@dataclass(frozen=True, slots=True)
class SideOffer:
    ship: Ship


@dataclass(frozen=True, slots=True)
class SceneOffer:
    ship: Pin


@dataclass(frozen=True, slots=True)
class UndoOffer:
    ship: Pin


@dataclass(frozen=True, slots=True)
class HelmOffer:
    ship: int
    label: str = "Helm"


Offer = SpeedOffer | SideOffer | SceneOffer | UndoOffer | HelmOffer


class Blocked(Refusal):
    def __init__(self, message: str, *offers: Offer, channel: int | None = None) -> None:
        super().__init__(message)
        self.offers = offers
        #: Where the thing can be done instead.
        self.channel = channel
