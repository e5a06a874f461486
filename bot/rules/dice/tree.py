"""Dice text once it has been read."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

Value: TypeAlias = int | Fraction
#: Named as they are typed: keep, drop, reroll, reroll once, explode, explode once, minimum, maximum.
Action: TypeAlias = Literal["k", "p", "rr", "ro", "e", "ra", "mi", "ma"]
#: The highest (``h``) or lowest (``l``) so many, or a comparison and its number.
Selector: TypeAlias = tuple[str, int]


@dataclass(slots=True)
class Operation:
    """An action on whatever any of its selectors picks."""

    action: Action
    selectors: list[Selector]
    text: str


@dataclass(slots=True)
class Number:
    value: Value
    text: str


@dataclass(slots=True)
class Dice:
    count: int
    sides: int
    #: What follows the ``d``: the sides, ``%`` or ``F``.
    kind: str
    operations: list[Operation]
    advantage: bool = False
    disadvantage: bool = False

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.kind == "F" else range(1, self.sides + 1)


@dataclass(slots=True)
class Group:
    """Brackets, a set, or a macro."""

    members: list[Expression]
    operations: list[Operation]
    is_set: bool = False


Atom: TypeAlias = Number | Dice | Group


@dataclass(slots=True)
class Term:
    #: What joins it to the term before; empty for the first.
    operator: str
    sign: str
    atom: Atom
    notes: tuple[str, ...]


@dataclass(slots=True)
class Expression:
    """Terms stay in a flat list, so that only brackets add depth."""

    terms: list[Term]
    comparison: str = ""
    target: list[Term] | None = None
    #: Whether each die meets the target, rather than their sum.
    counts: bool = False

    @property
    def lone_atom(self) -> Atom | None:
        first = self.terms[0]
        return None if len(self.terms) > 1 or first.sign or self.comparison else first.atom


@dataclass(slots=True)
class Formula:
    root: Expression
    comment: str
    #: How many dice it rolls before any reroll or explosion.
    dice: int
    terms: int
    has_d20: bool
    dc: int | None
    #: Whether its words ask for a secret roll.
    secret: bool
