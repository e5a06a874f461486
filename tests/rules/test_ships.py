import csv
import math
from dataclasses import replace
from random import Random

import pytest

from bot.rules import checks, combat, fairness, speed
from bot.rules.errors import Refusal
from bot.rules.ships import (
    Figures,
    Flight,
    JammerSheet,
    SagaSheet,
    Size,
    is_disabled,
    make_sheet,
    read_size,
    templates,
)
from bot.rules.turning import MC
from tests.support import DATA

XWING = SagaSheet(Size.GARGANTUAN, 22, 4, hp=120, dr=10, shields=15, threshold=46)
NOVICE = checks.Flyer("Novice", 0, False)


def test_the_published_pilot_totals():
    published = list(csv.reader((DATA / "published-pilot-totals.csv").read_text().splitlines()))[1:]
    assert len(published) == len(templates()) == 18
    for name, total in published:
        sheet = templates()[name]
        terms = checks.pilot_terms(checks.stock_crew(sheet.crew_quality), sheet, Flight(), maneuver=False)
        assert checks.net(terms) == int(total), name


@pytest.mark.parametrize(
    ("typed", "ordinary", "maneuver"),
    [
        ("Tiny", 2, 2),
        ("small", 1, 1),
        ("M", 0, 0),
        ("Large", -1, -1),
        ("H", -2, -2),
        ("gargantuan", -5, -5),
        ("C", -10, -10),
        ("Colossal (frigate)", -10, -20),
        ("CC", -10, -30),
        ("station", -10, -40),
    ],
)
def test_each_size(typed, ordinary, maneuver):
    sheet = SagaSheet(read_size(typed), 10, 4)
    nets = [checks.net(checks.pilot_terms(NOVICE, sheet, Flight(), maneuver=m)) for m in (False, True)]
    assert nets == [ordinary, maneuver]


def test_every_term_counts():
    sheet, flyer = SagaSheet(Size.HUGE, 9, 4, misc=3), checks.Flyer("Ace", 11, True, condition=2)
    assert (
        checks.net(checks.pilot_terms(flyer, sheet, Flight(condition=3), maneuver=True))
        == 11 - 1 - 2 - 5 - 2 + 3
    )


@pytest.mark.parametrize(
    ("trained", "initiative", "bonus"), [(True, 3, 7), (True, 9, 9), (False, 3, 3), (False, None, 0)]
)
def test_initiative_takes_pilot_only_if_trained_and_higher(trained, initiative, bonus):
    sheet = SagaSheet(Size.CRUISER, 14, 3)
    terms = checks.initiative_terms(checks.Flyer("A", 7, trained, initiative), sheet, Flight(condition=1))
    assert checks.net(terms) == bonus - 10 + 2 - 1


def test_odds_are_a_count_of_the_faces():
    for dc in range(0, 26, 5):
        for modifier in range(-45, 30):
            totals = [face + modifier for face in range(1, 21)]
            odds = checks.odds(dc, modifier, False)
            assert odds.chance == 5 * sum(total >= dc for total in totals)
            assert odds.risk == 5 * sum(dc - total >= 5 for total in totals)
            assert checks.odds(dc, modifier, True).takes_10 == (10 + modifier >= dc)


@pytest.mark.parametrize(
    ("maximum", "flight", "speeds"),
    [
        (4, Flight(), [0, 1, 2, 3, 4]),
        (4, Flight(speed=0), [0, 1]),
        (4, Flight(speed=4), [3, 4]),
        (4, Flight(speed=4, boost=2), [3, 4, 5]),
        (4, Flight(speed=1, change_to=4), [0, 1, 2, 3, 4]),
        (4, Flight(speed=6), [4]),
        (5, Flight(speed=5, condition=4), [2]),
        (5, Flight(speed=2, condition=4), [1, 2]),
        (8, Flight(speed=7), [6, 7]),
        (4, Flight(speed=0, condition=5), []),
    ],
)
def test_legal_speeds(maximum, flight, speeds):
    assert list(speed.legal_speeds(replace(XWING, max_speed=maximum), flight, 7)) == speeds


@pytest.mark.parametrize(
    ("flight", "amount", "after"),
    [
        (Flight(), 15, Flight()),
        (Flight(), 16, Flight(shield_loss=5)),
        (Flight(), 70, Flight(damage=45, shield_loss=5)),
        (Flight(), 71, Flight(damage=46, shield_loss=5, condition=1)),
        (Flight(condition=3, shield_loss=15), 51, Flight(damage=41, shield_loss=15, condition=4)),
        (Flight(speed=3, damage=110), 40, Flight(speed=0, damage=120, shield_loss=5)),
        (Flight(damage=110), 71, Flight(speed=0, damage=120, shield_loss=5, condition=1, destroyed=True)),
    ],
)
def test_damage(flight, amount, after):
    assert combat.strike(XWING, flight, amount)[1] == after


def test_a_spelljammer_is_disabled_at_no_hull_until_repaired():
    sheet = JammerSheet(MC.C, 5, hp=30)
    _, wreck = combat.strike(sheet, Flight(), 99)
    assert wreck == Flight(damage=30)
    assert is_disabled(sheet, wreck)
    assert not is_disabled(sheet, combat.repair_hull(sheet, wreck, 1))


def test_range_bands():
    penalties = [band and band[1] for band in (combat.range_band("Blaster cannon", d) for d in range(10))]
    assert penalties == [0, 0, -2, -5, -5, -10, -10, -10, -10, None]


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        (Figures(size=Size.HUGE, dex=12), "add max_speed"),
        (Figures(mc=MC.C), "add sr"),
        (Figures(template="X-wing", sr=15), "goes in shields"),
        (Figures(mc=MC.C, sr=31), "0 to 30"),
        (Figures(template="TIE"), "could mean"),
        (Figures(template="Y-wnig"), "Did you mean Y-wing"),
    ],
)
def test_figures_that_make_no_ship(figures, cause):
    with pytest.raises(Refusal, match=cause):
        make_sheet(figures)


@pytest.mark.parametrize(("statistic", "chance"), [(30.144, 0.05), (36.191, 0.01), (18.338, 0.5)])
def test_fairness_matches_the_chi_squared_table(statistic, chance):
    lean = math.sqrt(statistic * 1000 / 2)
    assert fairness.chance_of_spread([1000 + lean, 1000 - lean, *[1000] * 18]) == pytest.approx(
        chance, abs=1e-4
    )


def test_fair_dice_look_unusual_about_one_time_in_twenty():
    dice = Random(4)
    runs = [
        [faces.count(f) for f in range(20)] for faces in (dice.choices(range(20), k=200) for _ in range(1000))
    ]
    assert 30 <= sum(fairness.chance_of_spread(run) < 0.05 for run in runs) <= 70
