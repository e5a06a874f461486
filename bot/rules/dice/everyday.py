"""The commonest rolls, such as 1d20+5 and 4d6kh3, which need no parser."""

import re

from bot.rules.dice.tree import Dice, Expression, Formula, Number, Operation, Term

#: What fits it is too small to break any limit.
EVERYDAY = re.compile(r"([1-9][0-9]?)?d([1-9][0-9]{0,2})(k[hl][1-9])?(?: ?([+-]) ?([1-9][0-9]{0,2}))?")


def everyday_formula(found: re.Match[str]) -> Formula:
    """The tree that the parser would build, without its set-up."""
    digits, sides, keep, operator, bonus = found.groups()
    count = int(digits) if digits else 1
    operations = [Operation("k", [(keep[1], int(keep[2]))], keep)] if keep else []
    terms = [Term("", "", Dice(count, int(sides), sides, operations), ())]
    if operator:
        terms.append(Term(operator, "", Number(int(bonus), bonus), ()))
    return Formula(Expression(terms), "", count, len(terms), sides == "20", None, False)
