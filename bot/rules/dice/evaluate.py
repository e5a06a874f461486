"""Rolling a tree."""

import operator
from collections.abc import Callable, Sequence
from math import floor
from typing import TypeAlias, TypeVar

from bot.rules import limits
from bot.rules.dice.budget import TERM_STEPS, TOTAL, Budget, too_many_dice
from bot.rules.dice.results import Die, Member, Note, Piece, Pool, Roll
from bot.rules.dice.tree import (
    Action,
    Dice,
    Expression,
    Formula,
    Group,
    Number,
    Operation,
    Selector,
    Term,
    Value,
)
from bot.rules.errors import Refusal

Randint: TypeAlias = Callable[[int, int], int]
Item = TypeVar("Item", Die, Member)

_TESTS: dict[str, Callable[[Value, Value], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_SHOWN = {
    "+": " + ",
    "-": " − ",
    "*": " × ",
    "/": " / ",
    "%": " % ",
    "<": " < ",
    "<=": " ≤ ",
    ">": " > ",
    ">=": " ≥ ",
    "==": " = ",
    "!=": " ≠ ",
}
_ADVANTAGE = Operation(Action.KEEP, [Selector("h", 1)], "kh1")
_DISADVANTAGE = Operation(Action.KEEP, [Selector("l", 1)], "kl1")


def evaluate(formula: Formula, randint: Randint, times: int) -> tuple[Roll, ...]:
    # What is certain to run out is refused before any die is rolled.
    if formula.dice * times > limits.DICE:
        raise too_many_dice()
    budget = Budget()
    budget.spend_steps(formula.terms * times * TERM_STEPS)

    root = formula.root
    # Outermost brackets, and a macro on its own, would only add clutter.
    while isinstance(atom := root.lone_atom, Group) and not (
        atom.is_set or atom.operations or root.terms[0].notes
    ):
        root = atom.members[0]

    rolls = []
    for _ in range(times):
        roller = _Roller(randint, budget)
        working: list[Piece] = []
        before = budget.dice
        total = floor(roller.expression(root, working))
        dice = before - budget.dice
        rolls.append(Roll(total, formula.text, formula.comment, tuple(roller.d20s), dice, tuple(working)))
    return tuple(rolls)


def _bounded(value: Value) -> Value:
    if not -TOTAL <= value <= TOTAL:
        raise Refusal(f"That comes to too much: a result must stay within ±{TOTAL:,}.")
    return value


class _Roller:
    """Each method returns a value and adds how it came about to ``working``."""

    __slots__ = ("budget", "d20s", "randint")

    def __init__(self, randint: Randint, budget: Budget) -> None:
        self.randint = randint
        self.budget = budget
        self.d20s: list[int] = []

    def expression(self, expression: Expression, working: list[Piece]) -> Value:
        start = len(working)
        value = self.sum(expression.terms, working)
        if expression.target is None:
            return value
        working.append(_SHOWN[expression.comparison])
        test, target = _TESTS[expression.comparison], self.sum(expression.target, working)
        pool = working[start]
        if not (expression.counts and isinstance(pool, Pool)):
            return int(test(value, target))
        for die in pool.dice:
            die.success = die.kept and test(die.value, target)
        return sum([die.success for die in pool.dice])

    def sum(self, terms: list[Term], working: list[Piece]) -> Value:
        # The product in hand joins the total at the next + or −, which gives the usual precedence.
        total: Value = 0
        product: Value = 0
        subtract = False
        for term in terms:
            joint, atom = term.operator, term.atom
            if joint:
                working.append(_SHOWN[joint])
            if term.sign:
                working.append("−" if term.sign == "-" else "+")
            if isinstance(atom, Number):
                value = atom.value
                working.append(atom.text)
            elif isinstance(atom, Dice):
                value = self.dice(atom, working)
            else:
                value = self.group(atom, working)
            if term.notes:
                working.extend(map(Note, term.notes))
            if term.sign == "-":
                value = -value

            if joint in ("", "+", "-"):
                total = total - product if subtract else total + product
                product, subtract = value, joint == "-"
            elif joint == "*":
                product = _bounded(product * value)
            elif not value:
                raise Refusal("That divides by zero.")
            else:
                product = _bounded(product // value) if joint == "/" else product % value
        return _bounded(total - product if subtract else total + product)

    def group(self, group: Group, working: list[Piece]) -> Value:
        working.append("(")
        if not (group.is_set or group.operations):
            value = self.expression(group.members[0], working)
            working.append(")")
            return value
        members: list[Member] = []
        for expression in group.members:
            inner: list[Piece] = []
            if members:
                working.append(", ")
            members.append(Member(self.expression(expression, inner), inner))
            working.append(members[-1])
        for operation in group.operations:
            self.keep_or_drop(operation, members)
        working.append(")" + "".join([operation.text for operation in group.operations]))
        return sum([member.value for member in members if member.kept])

    def dice(self, node: Dice, working: list[Piece]) -> int:
        count, operations = node.count, node.operations
        if node.advantage != node.disadvantage:
            count, operations = 2, [_ADVANTAGE if node.advantage else _DISADVANTAGE, *operations]
        dice = self.throw(node, count)
        notation = f"{count}d{node.kind}"
        for operation in operations:
            self.operate(operation, node, dice)
            notation += operation.text
        working.append(Pool(notation, node.kind, dice))
        return sum([die.value for die in dice if die.kept])

    def throw(self, node: Dice, count: int) -> list[Die]:
        self.budget.spend_dice(count)
        randint, sides = self.randint, node.sides
        faces = [randint(1, sides) for _ in range(count)]
        if sides == 20:
            self.d20s += faces
        elif node.kind == "F":
            faces = [face - 2 for face in faces]
        return list(map(Die, faces, faces))

    def operate(self, operation: Operation, node: Dice, dice: list[Die]) -> None:
        action = operation.action
        if action is Action.KEEP or action is Action.DROP:
            self.keep_or_drop(operation, dice)
        elif action is Action.MINIMUM or action is Action.MAXIMUM:
            bound = operation.selectors[0].number
            for index in self.select([Selector("<" if action is Action.MINIMUM else ">", bound)], dice):
                dice[index].value = bound
        else:
            self.roll_more(operation, node, dice)

    def roll_more(self, operation: Operation, node: Dice, dice: list[Die]) -> None:
        """Rerolls and explosions both add dice at the end; a reroll also drops the old die."""
        action, selectors = operation.action, operation.selectors
        rerolls = action is Action.REROLL or action is Action.REROLL_ONCE
        by_rank = any(selector.by_rank for selector in selectors)
        chosen = self.select(selectors, dice)
        if action is Action.EXPLODE_ONCE and chosen:
            chosen = {min(chosen)}
        done: set[int] = set()
        while chosen:
            for index in chosen:
                if rerolls:
                    dice[index].kept = False
                else:
                    dice[index].exploded = True
            first_new = len(dice)
            dice += self.throw(node, len(chosen))
            if action is Action.REROLL_ONCE or action is Action.EXPLODE_ONCE:
                return
            done |= chosen
            # An old die's value cannot change, so only a rank needs the old dice looked at again.
            chosen = self.select(selectors, dice, 0 if by_rank else first_new) - done

    def keep_or_drop(self, operation: Operation, items: Sequence[Item]) -> None:
        chosen = self.select(operation.selectors, items)
        dropped = chosen if operation.action is Action.DROP else set(range(len(items))) - chosen
        for index in dropped:
            items[index].kept = False

    def select(self, selectors: list[Selector], items: Sequence[Item], start: int = 0) -> set[int]:
        """Where the kept items are that any selector picks. Among equals, the earlier is picked."""
        self.budget.spend_steps((len(items) - start + TERM_STEPS // 2) * len(selectors))
        values: dict[int, Value] = {i: items[i].value for i in range(start, len(items)) if items[i].kept}
        chosen: set[int] = set()
        for test, number in selectors:
            if test in _TESTS:
                passes = _TESTS[test]
                chosen.update([index for index, value in values.items() if passes(value, number)])
            else:
                chosen.update(sorted(values, key=values.__getitem__, reverse=test == "h")[:number])
        return chosen
