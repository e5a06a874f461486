"""What cards, panels and posts say, where leaving it out would mislead."""

import pytest

from tests.cogs.wandering import run


@pytest.fixture
async def notice(sim):
    """Ana's X-wing has Bo's Y-wing dead ahead."""
    return await run(
        sim,
        ("Ana", "/ship add name:Wasp template:X-wing"),
        ("Bo", "/ship add name:Gold template:Y-wing"),
        ("GM", "/battle start"),
        ("GM", "/battle add Wasp hex:5050 facing:N initiative:30 speed:0"),
        ("GM", "/battle add Gold hex:5049 facing:N initiative:20 team:Rivals speed:0"),
        ("GM", "/battle begin"),
    )


async def weapon_line(sim, name):
    card = (await sim.say("Ana", "/ship show ship:Wasp")).text
    return next(line for line in card.splitlines() if name in line)


async def next_round(sim):
    await run(sim, ("GM", "/battle next"), ("GM", "/battle next"))


async def test_a_card_says_until_when_a_weapon_reloads(sim, notice):
    await run(sim, ("GM", "/weapon edit proton ship:Wasp reload:2"))
    assert "⏳" not in await weapon_line(sim, "Proton")
    await run(sim, ("Ana", "/attack Gold weapon:proton mod:-99"))
    for _ in range(3):
        assert (await weapon_line(sim, "Proton")).endswith("⏳ **reloading until round 4**")
        await next_round(sim)
    assert "⏳" not in await weapon_line(sim, "Proton")


async def test_a_card_counts_the_guns_that_are_ready_meanwhile(sim, notice):
    await run(sim, ("GM", "/weapon add Ballista ship:Wasp damage:1d3 range:4 count:3 reload:1"))
    await run(sim, ("Ana", "/attack Gold weapon:Ballista mod:-99"))
    assert "2 ready, and more in round 3" in await weapon_line(sim, "Ballista")


@pytest.mark.parametrize("figures", ["reload:0", "reload:2 ammo:1"])
async def test_a_weapon_that_needs_no_reload_or_has_no_shot_left_is_not_reloading(sim, notice, figures):
    await run(sim, ("GM", f"/weapon edit proton ship:Wasp {figures}"))
    await run(sim, ("Ana", "/attack Gold weapon:proton mod:-99"))
    assert "⏳" not in await weapon_line(sim, "Proton")


async def test_a_ship_gains_and_loses_one_weapon_of_several(sim, notice):
    added = await sim.say("GM", "/weapon add Ballista ship:Wasp damage:1d3 range:4")
    removed = await sim.say("GM", "/weapon remove Ballista ship:Wasp")
    assert "**Wasp**: gains **Ballista" in added.text
    assert "**Wasp**: loses **Ballista" in removed.text


async def test_the_helm_explains_a_question_mark_only_when_it_shows_one(sim, notice):
    helm = (await sim.press("Ana", notice, "Helm")).last
    assert "4?" in helm.buttons and "➡️" in helm.text and "marked ? needs a check" in helm.text
    await run(sim, ("GM", "/battle remove ship:Wasp"), ("GM", "/ship edit ship:Wasp max_speed:9"))
    await run(sim, ("GM", "/battle add Wasp hex:5050 initiative:1"), ("GM", "/battle next"))
    helm = (await sim.press("Ana", (await sim.say("Ana", "/move")).last, "Speed 0")).last
    assert "Speed 4" in helm.buttons and "marked ?" not in helm.text


async def test_a_digest_says_that_a_hit_was_critical(sim, notice, dice):
    await run(sim, ("GM", "/weapon add Ballista ship:Wasp damage:20d4 range:4 count:4 attack:0"))
    await run(sim, ("GM", "/weapon remove proton ship:Wasp"), ("GM", "/weapon remove laser ship:Wasp"))
    guns = (await sim.press("Ana", notice, "Fire")).last
    dice.load(20, *[1] * 23)
    fired = await sim.press("Ana", guns, "Fire all")
    assert "hits **Gold** 1 of 4 times for **40** (1 critical hit)" in fired.text


async def test_a_digest_ends_its_sentence_before_a_ships_fate(sim, notice, dice):
    await run(sim, ("GM", "/battle add Barge mc:D sr:2 hp:2 hex:5048 team:Rivals"))
    await run(sim, ("GM", "/ship edit ship:Barge defense:15"), ("GM", "/battle remove ship:Gold"))
    await run(sim, ("GM", "/weapon remove proton ship:Wasp"), ("GM", "/weapon remove laser ship:Wasp"))
    await run(sim, ("GM", "/weapon add Ballista ship:Wasp damage:2d4 range:4 count:4 attack:0"))
    guns = (await sim.press("Ana", notice, "Fire")).last
    dice.load(2, 2, 2, 19, 4, 4)
    assert "1 of 4 times for **8**. 🛑" in (await sim.press("Ana", guns, "Fire all")).text


async def test_a_digest_gives_the_totals_that_the_gm_must_rule_on(sim, notice, dice):
    await run(sim, ("GM", "/battle add Barge mc:D sr:2 hp:2 hex:5048 team:Rivals"))
    await run(sim, ("GM", "/battle remove ship:Gold"))
    await run(sim, ("GM", "/weapon remove proton ship:Wasp"), ("GM", "/weapon remove laser ship:Wasp"))
    await run(sim, ("GM", "/weapon add Ballista ship:Wasp damage:2d4 range:4 count:4 attack:1"))
    guns = (await sim.press("Ana", notice, "Fire")).last
    dice.load(2, 5, 8, 11)
    assert "with **3**, **6**, **9** and **12**, for" in (await sim.press("Ana", guns, "Fire all")).text
