"""Presses that arrive together, which only the real process can be sent."""

import asyncio

from tests.support import GM


async def test_a_double_click_gives_one_roll_one_move_and_one_refusal(discord):
    await discord.launch()
    gm = discord.member(GM, manager=True)
    for line in (
        "/battle start",
        "/battle add YT-1300 speed:2 initiative:9",
        "/battle add X-wing initiative:1",
    ):
        await gm.say(line)
    notice = await gm.say("/battle begin")
    helm = await gm.choose((await gm.press(notice.last, "Helm")).last, "2-07L")
    for post, label in ((helm.last, "Fly"), (notice.last, "End turn")):
        presses = await asyncio.gather(gm.press(post, label), gm.press(post, label))
        assert sorted("stale" in press.text for press in presses) == [False, True]
    assert (await gm.say("/rolls")).text.count("2-07L") == 1
    assert "Round 1: **X-wing**'s turn" in (await gm.say("/battle status")).text
