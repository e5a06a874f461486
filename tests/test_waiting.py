"""Letting time pass in the page."""

import pytest

from bot.play.waiting import set_the_clock
from bot.play.web import answer_chat
from tests.cogs.wandering import run


@pytest.mark.parametrize("typed", ["wait 1d 30m", "/Wait 1470m"])
async def test_waiting_brings_what_falls_due_and_moves_both_clocks(sim, typed):
    lines = ("start", "add Wasp", "pace remind:12h deadline:2d", "begin")
    await run(sim, *(("GM", f"/battle {line}") for line in lines))
    began = sim.bot.core.now()
    set_the_clock(sim, began)
    await answer_chat(sim, "GM", typed)
    reminder = sim.channel("table").last_message
    assert "Still waiting" in reminder.content and reminder.created_at.timestamp() == began + 12 * 3_600
    assert sim.bot.core.now() == sim.env.backend.clock.now().timestamp() == began + 88_200


@pytest.mark.parametrize("typed", ["wait", "wait for me", "wait off", "wait 31d"])
async def test_a_bad_time_lets_none_pass(sim, typed):
    began = sim.bot.core.now()
    await answer_chat(sim, "GM", typed)
    assert "wait 12h" in sim.channel("table").last_message.content
    assert sim.bot.core.now() == began
