"""A large import and its undoing are planned outside the lock, and must end as a small one's would."""

import asyncio

import pytest

from bot.core.battle import deploying, lifecycle
from bot.core.battle.deploying import Placing
from bot.core.dice import rolling
from bot.core.kernel import reverting
from bot.core.roster import importing, ships, unimporting
from bot.rules.errors import Refusal
from bot.state.offers import Question
from bot.state.records import Ship
from tests.sheets.files import roster
from tests.support import ANA, BO, CHANNEL, GM, caller

ELSEWHERE = CHANNEL + 1
SIZES = pytest.mark.parametrize("count", [2, importing.FEW + 1])


@pytest.fixture(autouse=True)
def every_import_is_large_to_undo(monkeypatch):
    monkeypatch.setattr(unimporting, "LARGE", 0)


def request(count, hp=50):
    rows = (f"s{n},X-wing,{hp},p{n},{hp % 7}" for n in range(count))
    return importing.Import(roster("name,template,hp,pilot,pilot_skill", *rows), True, False)


async def bring_in(game, count=3, hp=50):
    _, draft = await importing.preview(game.core, caller(ANA), request(count, hp))
    await importing.confirm(game.core, caller(ANA), draft)


async def undo(game, user=ANA, meanwhile=None, offered=None):
    async def run_job(job):
        rehearsal = await asyncio.to_thread(job)
        if meanwhile:
            await meanwhile()
        return rehearsal

    return await unimporting.undo_last(game.core, caller(user), run_job, offered)


def indexes(tx):
    names = tx.world.ship_names.ids, tx.world.pilot_names.ids
    return *map(dict, names), {ship.id for ship in tx.world.ships_of(ANA)}, tx.world.pilots_of(ANA)


@SIZES
async def test_a_preview_leaves_nothing_behind(game, count):
    await bring_in(game, 1)
    before = await game.state(), await game.look(GM, indexes)
    plan, _ = await importing.preview(game.core, caller(ANA), request(count, 60))
    assert (plan.changed, len(plan.added)) == (["s0"], count - 1)
    assert (await game.state(), await game.look(GM, indexes)) == before


@SIZES
async def test_a_promise_that_no_longer_holds_imports_nothing(game, count):
    _, draft = await importing.preview(game.core, caller(ANA), request(count))
    await game.add_ship(BO, "s1")
    before = await game.state(), await game.look(GM, indexes)
    with pytest.raises(Refusal, match="has changed since that preview"):
        await importing.confirm(game.core, caller(ANA), draft)
    assert (await game.state(), await game.look(GM, indexes)) == before


@SIZES
async def test_later_ships_get_ids_of_their_own(game, count):
    await bring_in(game, count)
    await game.add_ship(BO, "Later")
    assert len(await game.state()) == 2 * count + 1


async def test_a_copy_of_the_world_shares_no_index(game):
    await bring_in(game)
    before = await game.look(GM, indexes)

    def empty_a_copy(tx):
        twin = tx.world.copy()
        assert len(list(twin.ships_of(ANA))) == 3
        for id in list(twin.ships):
            twin.set((Ship, id), None)
        return twin.ship_names.ids, list(twin.ships_of(ANA))

    assert await game.look(GM, empty_a_copy) == ({}, [])
    assert await game.look(GM, indexes) == before


async def test_undoing_restores_each_record_once_though_dice_are_rolled_meanwhile(game, monkeypatch):
    await bring_in(game, 2)
    before, restored, restore = await game.state(), [], reverting.restore
    await bring_in(game, 4, 60)
    stale = (await game.ship("s0")).revision
    monkeypatch.setattr(reverting, "restore", lambda *step: restored.append(restore(*step)))
    await undo(game, ANA, lambda: game.do(BO, rolling.roll, "1d20", None, None, 1, False, channel=ELSEWHERE))
    assert (await game.state(), len(restored)) == (before, 1)
    assert (await game.ship("s0")).revision > stale
    await undo(game)
    assert await game.state() == {}


async def test_a_ship_that_is_edited_during_the_rehearsal_is_not_lost(game):
    await bring_in(game)
    edit = ships.Details(None, {"hp": 99})
    with pytest.raises(Refusal, match="s1 has been changed"):
        await undo(game, ANA, lambda: game.do(ANA, ships.edit, "s1", edit, channel=ELSEWHERE))
    assert ((await game.ship("s1")).sheet.hp, len(await game.state())) == (99, 6)


async def test_only_the_owner_or_a_gm_may_undo_it(game):
    await bring_in(game)
    with pytest.raises(Refusal, match="not yours"):
        await undo(game, BO)
    assert len(await game.state()) == 6


async def test_from_behind_a_roll_it_asks_first(game):
    await bring_in(game)
    await game.do(ANA, rolling.roll, "1d20", None, None, 1, False)
    with pytest.raises(Question) as asked:
        await undo(game)
    assert len(await game.state()) == 6
    await undo(game, offered=asked.value.offers[0].action)
    assert await game.state() == {}


async def test_an_import_that_a_battles_gm_may_not_undo_is_passed_over(game):
    await game.do(BO, lifecycle.start, None, False)
    await game.do(BO, deploying.add, "TIE fighter", Placing())
    await bring_in(game)
    await undo(game, BO)
    assert await game.look(GM, lambda tx: (tx.on_map, len(tx.world.ships))) == ([], 3)


async def test_so_is_one_of_which_nothing_is_left(game, monkeypatch):
    monkeypatch.setattr(unimporting, "LARGE", 10**6)
    await game.do(GM, lifecycle.start, None, False)
    await game.do(GM, deploying.add, "TIE fighter", Placing())
    only = importing.Import(roster("name,template", "Gone,X-wing"), False, False)
    await importing.confirm(
        game.core, caller(ANA), (await importing.preview(game.core, caller(ANA), only))[1]
    )
    await game.do(ANA, ships.remove, "Gone", channel=ELSEWHERE)
    await undo(game, GM)
    assert await game.look(GM, lambda tx: tx.on_map) == []
