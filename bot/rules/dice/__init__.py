"""Dice notation: parse it, roll it, word it. docs/dice.md describes the language."""

from collections.abc import Mapping
from random import Random
from types import MappingProxyType

from bot.rules import limits
from bot.rules.dice.evaluate import evaluate
from bot.rules.dice.names import read_macro_name
from bot.rules.dice.parse import parse
from bot.rules.dice.results import Roll
from bot.rules.dice.wording import word
from bot.rules.errors import Refusal

__all__ = ["Roll", "check", "read_macro_name", "roll", "word"]

_NO_MACROS: Mapping[str, str] = MappingProxyType({})


def roll(text: str, rng: Random, macros: Mapping[str, str] = _NO_MACROS, times: int = 1) -> tuple[Roll, ...]:
    """Roll ``times`` times on one budget. Each die is one call of ``rng.randint(1, sides)``."""
    if not 1 <= times <= limits.TIMES:
        raise Refusal(f"times must be from 1 to {limits.TIMES}.")
    return evaluate(parse(text, macros), rng.randint, times)


def check(text: str, macros: Mapping[str, str] = _NO_MACROS) -> None:
    """Refuse text that cannot be read or cannot be rolled. To catch a cycle, include it in ``macros``."""
    formula = parse(text, macros)
    # A zero divisor or an overflow may depend on the dice. It is taken as certain when it happens
    # with every die lowest, with every die highest, and with one fixed ordinary spread.
    for stand_in in (min, max):
        try:
            evaluate(formula, stand_in, 1)
        except Refusal:
            continue
        return
    evaluate(formula, Random(0).randint, 1)
