"""A finished roll, as data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from bot.rules.dice.tree import Value


@dataclass(slots=True)
class Die:
    face: int
    #: The face after any minimum or maximum.
    value: int
    kept: bool = True
    exploded: bool = False
    success: bool = False


@dataclass(slots=True)
class Pool:
    """The dice of one term, in the order they were rolled."""

    notation: str
    kind: str
    dice: list[Die]


@dataclass(slots=True)
class Member:
    """One entry of a set."""

    value: Value
    working: list[Piece]
    kept: bool = True


@dataclass(slots=True)
class Note:
    text: str


#: A string is a number, an operator or a bracket, and never a player's own words.
Piece: TypeAlias = str | Pool | Member | Note


@dataclass(frozen=True, slots=True)
class Roll:
    total: int
    #: What was typed, without the comment.
    expression: str
    comment: str
    #: Every natural face that a d20 showed, dropped and rerolled ones too.
    d20s: tuple[int, ...]
    #: How many dice were rolled.
    dice: int
    working: tuple[Piece, ...] = field(repr=False, hash=False)
