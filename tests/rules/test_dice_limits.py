"""Whatever is typed, the engine answers with a result or a refusal, after bounded work."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.dice import check, roll, word
from bot.rules.errors import Refusal, Unreadable

MACROS = {
    "ping": "pong+1",
    "pong": "ping+1",
    "ones": "+".join("1" * 240),
    "sets": "(" + ",".join("1" * 240) + ")kh1",
    "twice0": "1",
    **{f"twice{n}": f"twice{n - 1}+twice{n - 1}" for n in range(1, 19)},
    "deep0": "1",
    **{f"deep{n}": f"deep{n - 1}" for n in range(1, 70)},
}

#: Text, repeats, and what the refusal says (None if it rolls). The benchmark times these.
HOSTILE = {
    "huge pool": ("9999999d999999999", 1, "1,000 dice"),
    "endless explosion": ("1d1e1", 1, "explode for ever"),
    "endless bang": ("1d1!", 1, "explode for ever"),
    "endless reroll": ("1d6rr<7", 1, "reroll for ever"),
    "endless reroll in parts": ("1d6rr<3rr3rr4rr>4", 1, "reroll for ever"),
    "endless reroll of the lowest": ("4d6rrl1", 1, "reroll for ever"),
    "nearly endless reroll": ("1d1000000000rr>1", 1, "1,000 dice"),
    "nearly endless explosion": ("1d1000000000e>1", 1, "1,000 dice"),
    "explosion by rank": ("1d6eh999", 1, "steps"),
    "zero divisor": ("1/0", 1, "divides by zero"),
    "200 brackets": ("(" * 200 + "1" + ")" * 200, 1, "20 levels"),
    "400 digits": ("9" * 400, 1, "at most 1,000,000,000"),
    "400-digit sides": ("d" + "9" * 400, 1, "at most 1,000,000,000"),
    "400 decimals": ("0." + "9" * 400, 1, "4 decimal places"),
    "200 keeps": ("1000d6" + "k1" * 200, 1, None),
    "alternating keeps": ("1000d1000" + "kh999pl1" * 60, 1, "steps"),
    "many selectors": ("1000d1000" + "".join(f"kh{n}" for n in range(100)), 1, "steps"),
    "many bounds": ("1000d6" + "mi5ma2" * 80, 1, "steps"),
    "many operations on one die": ("1d6" + "k1p9" * 120, 20, "steps"),
    "most work allowed": ("1000d1000" + "kh999pl1" * 9, 1, None),
    "largest pool": ("1000d20", 1, None),
    "largest repeated pool": ("50d20kh25", 20, None),
    "most pools": ("+".join(["d20"] * 50), 20, None),
    "empty pools": ("+".join(["0d6"] * 125), 20, "steps"),
    "huge product": ("*".join(["999999999"] * 50), 1, "too much"),
    "tiny product": ("*".join([".0007"] * 83), 20, None),
    "signs": ("-" * 499 + "1", 20, None),
    "notes": ("1" + "[*]" * 166, 20, None),
    "signs in a comment": ("1 a" + "+" * 497, 1, None),
    "most rolls": ("; ".join(["50d20kh25 dc 9 hit"] * 20), 1, None),
    "too many rolls": (";".join(["d6"] * 160), 1, "20 rolls"),
    "semicolons": ("1 a" + "; " * 248, 1, None),
    "brackets after a semicolon": ("1 a;" + "( " * 248, 1, None),
    "commas around a DC": ("1 dc 5 a" + " ," * 245 + "a", 1, None),
    "advantage over and over": ("d20 a" + " adv" * 123, 1, None),
    "codes in a comment": ("1 a " + "t1" * 247 + "z", 1, None),
    "long text": ("1+" * 3_000, 1, "500 characters"),
    "macros that call each other": ("ping", 1, "ping → pong → ping"),
    "macros that double": ("twice18", 1, "2,000 characters"),
    "a long chain of macros": ("deep69", 1, "20 levels"),
    "long macros": ("ones+ones+ones+ones", 1, None),
    "long macros repeated": ("ones+ones+ones+ones", 20, "steps"),
    "long sets": ("sets+sets+sets+sets", 1, None),
}


class Counting(random.Random):
    calls = 0

    def randint(self, low, high):
        self.calls += 1
        return super().randint(low, high)


@pytest.mark.parametrize(("text", "times", "refusal"), HOSTILE.values(), ids=HOSTILE)
def test_hostile_input(text, times, refusal):
    rng = Counting(1)
    if refusal:
        with pytest.raises(Refusal, match=refusal):
            roll(text, rng, MACROS, times)
    else:
        results = roll(text, rng, MACROS, times)
        assert len(results) >= times
        assert all(len(word(result, 60)) <= 60 for result in results)
    assert rng.calls <= 1_000


@pytest.mark.parametrize(
    ("text", "times"),
    [("1001d6", 1), ("500d6+501d6", 1), ("51d6", 20), ("999d6+1d20 adv", 1), ("1d20/0", 1), ("1d6rr<7", 1)],
)
def test_a_certain_refusal_rolls_nothing(text, times):
    rng = Counting(1)
    with pytest.raises(Refusal):
        roll(text, rng, times=times)
    assert rng.calls == 0


def test_repeats_and_rerolls_share_the_thousand_dice():
    assert [result.dice for result in roll("25d6ro<7", Counting(1), times=20)] == [50] * 20
    with pytest.raises(Refusal, match="1,000 dice"):
        roll("26d6ro<7", Counting(1), times=20)


@pytest.mark.parametrize("times", [-1, 0, 21])
def test_times_has_a_range(times):
    with pytest.raises(Refusal, match="1 to 20"):
        roll("1d6", Counting(1), times=times)


@pytest.mark.parametrize(
    ("allowed", "total", "too_far"),
    [
        ("(" * 20 + "7" + ")" * 20, 7, "(" * 21 + "7" + ")" * 21),
        ("7" + " " * 499, 7, "7" + " " * 500),
        ("1000d1", 1_000, "1001d1"),
        ("1000000000", 10**9, "1000000001"),
        ("-1000000000*1000000", -(10**15), "-1000000000*1000000-1"),
    ],
)
def test_each_limit_is_exact(allowed, total, too_far):
    assert roll(allowed, Counting(1))[0].total == total
    with pytest.raises(Refusal):
        roll(too_far, Counting(1))


FRAGMENTS = [
    *"0126dDfF%kphle!x×*/+-−()[],.#<>=≥ `@\\~İß٢²\0\n",
    *[
        "1d20",
        "4d6",
        "2dF",
        "d1",
        "20",
        "999999999",
        "rr",
        "ro",
        "ra",
        "mi",
        "ma",
        "kh",
        "dl",
        " adv",
        " dis",
    ],
    *["ping", "twice3", " to hit", " dc ", " vs ", "; ", "[[", "]]", " no", " secret", " half"],
]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(
    st.sampled_from(["", "1d20", "4d6", "(2d6,3)"]),
    st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join),
)
def test_any_text_gives_a_result_or_a_refusal(start, rest):
    with suppress(Refusal):
        check(start + rest, MACROS)
    rng = Counting(1)
    try:
        result, *others = roll(start + rest, rng, MACROS)
    except Unreadable as error:
        assert 0 <= error.position <= len(error.text)
    except Refusal as error:
        assert str(error)
    else:
        assert type(result.total) is int
        assert abs(result.total) < 2**63
        assert result.dice + sum(other.dice for other in others) == rng.calls
        assert 0 < len(word(result, 60)) <= 60
        assert roll(f"{start}{rest} # then 2d6 adv", Counting(1), MACROS)[0].total == result.total
