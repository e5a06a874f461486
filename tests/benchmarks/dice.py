"""Parse, roll and word, beside the d20 library. Run with ``python -m tests.benchmarks.dice``."""

import random
import statistics
import time
import warnings
from contextlib import suppress

from bot.rules import dice
from bot.rules.errors import Refusal
from tests.rules.test_dice_limits import HOSTILE, MACROS

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import d20

ROOM = 1_900
EXPRESSIONS = 2_000
ROUNDS = 7


def mix(rng):
    """What a table types, in the notation that both engines read."""

    def pool():
        return f"{rng.randint(1, 8)}d{rng.choice([4, 6, 8, 10, 12])}"

    def bonus():
        return f"{rng.choice('+-')}{rng.randint(1, 15)}"

    shapes = [
        lambda: "1d20",
        lambda: f"1d20{bonus()}",
        lambda: f"d20 {bonus()} to hit",
        lambda: f"2d20k{rng.choice('hl')}1{bonus()}",
        lambda: "4d6kh3",
        lambda: f"{pool()}{bonus()}",
        lambda: f"{pool()} [fire] + {pool()} [cold] {bonus()}",
        lambda: f"({pool()}{bonus()})*2",
        lambda: f"{pool()}ro<3{bonus()}",
        lambda: f"{pool()}e4",
        lambda: f"{pool()}mi2/2",
        lambda: f"({pool()}, {pool()})kh1",
        lambda: f"1d20{bonus()}>={rng.randint(5, 25)}",
        lambda: f"{rng.randint(10, 20)}d6",
    ]
    return [rng.choice(shapes)() for _ in range(EXPRESSIONS)]


def seconds(work, *arguments):
    """Processor time, so that other programs on the machine do not count against either engine."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def main():
    seed = random.SystemRandom().randrange(2**32)
    texts = mix(random.Random(seed))
    system = random.SystemRandom()

    def ours():
        for text in texts:
            dice.word(dice.roll(text, system)[0], ROOM)

    def theirs():
        for text in texts:
            # Allowing comments is what turns its cache off.
            str(d20.roll(text, allow_comments=True))

    def hostile(text, times):
        with suppress(Refusal):
            for result in dice.roll(text, system, MACROS, times):
                dice.word(result, ROOM // times)

    def checked(text):
        with suppress(Refusal):
            dice.check(text, MACROS)

    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    our_time, their_time = (statistics.median(side) / len(texts) for side in zip(*rounds, strict=True))
    print(f"Dice: {len(texts):,} expressions from seed {seed}, median of {ROUNDS} rounds")
    print(f"  Hexhelm, system generator  {our_time * 1e6:6.1f} µs a roll")
    print(f"  d20, uncached              {their_time * 1e6:6.1f} µs a roll")
    print(f"  {their_time / our_time:.1f} times as fast (target: 3)")

    cases = [(name, hostile, text, times) for name, (text, times, _) in HOSTILE.items()]
    cases += [(f"{name}, checked as a macro", checked, text) for name, (text, _, _) in HOSTILE.items()]
    timed = [(statistics.median(seconds(*case) for _ in range(ROUNDS)), name) for name, *case in cases]
    print(f"Slowest of {len(HOSTILE)} hostile inputs (target: 20 ms)")
    for taken, name in sorted(timed, reverse=True)[:5]:
        print(f"  {taken * 1e3:6.2f} ms  {name}")


if __name__ == "__main__":
    main()
