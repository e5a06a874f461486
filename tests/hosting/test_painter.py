"""The process that draws for the real bot."""

import asyncio
import io
import os
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from bot.draw.faces import faces_chart
from bot.draw.painter import NotDrawn, Painter
from bot.draw.worker import message
from tests.support import ANA

CHART = partial(faces_chart, range(20), "Faces")


@pytest.fixture
async def painter():
    painter = Painter()
    yield painter
    await painter.close()


async def test_each_job_gets_its_own_picture_even_if_another_is_given_up(painter):
    charts = [partial(faces_chart, [count] * 20, f"Chart {count}") for count in range(6)]
    await painter.draw(CHART, False)
    tasks = [asyncio.create_task(painter.draw(chart, False)) for chart in charts]
    await asyncio.sleep(0)
    tasks[0].cancel()
    assert await asyncio.gather(*tasks[1:]) == [chart() for chart in charts[1:]]


async def test_a_map_does_not_wait_for_a_replay(painter):
    slow = asyncio.create_task(painter.draw(partial(time.sleep, 600), True))
    await asyncio.sleep(0)
    assert (await painter.draw(CHART, False)).name == "rolls.jpg"
    assert not slow.done()
    slow.cancel()


async def test_a_failure_comes_back_with_its_traceback(painter):
    with pytest.raises(NotDrawn, match="ZeroDivisionError"):
        await painter.draw(partial(faces_chart, [], "None"), False)
    assert await painter.draw(CHART, False) == CHART()


async def test_a_process_that_dies_is_replaced(painter):
    with pytest.raises(NotDrawn, match="has ended"):
        await painter.draw(partial(os._exit, 1), False)
    assert await painter.draw(CHART, False) == CHART()


@pytest.mark.parametrize("is_slow", [False, True])
async def test_a_job_that_never_ends_is_given_up_and_holds_up_no_later_one(painter, monkeypatch, is_slow):
    with monkeypatch.context() as patch:
        patch.setattr("bot.draw.painter.PATIENCE", 0.2)
        with pytest.raises(NotDrawn, match="no answer"):
            await asyncio.wait_for(painter.draw(partial(time.sleep, 600), is_slow), 5)
    assert await painter.draw(CHART, is_slow) == CHART()


async def test_what_a_drawing_prints_is_not_taken_for_a_picture(painter):
    await asyncio.wait_for(painter.draw(partial(print, "A stray line", flush=True), False), 5)
    assert await painter.draw(CHART, False) == CHART()


async def test_a_process_that_cannot_be_started_is_tried_again(painter, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr("bot.draw.painter._WORKER", (tmp_path / "missing",))
        with pytest.raises(FileNotFoundError):
            await painter.draw(CHART, False)
    assert await painter.draw(CHART, False) == CHART()


async def test_it_ends_with_its_input_even_in_mid_job():
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", "bot.draw.worker", stdin=pipe)
    try:
        await asyncio.wait_for(process.communicate(message(0, False, partial(time.sleep, 600))), 5)
        assert process.returncode == 0
    finally:
        with suppress(ProcessLookupError):
            process.kill()


@pytest.mark.skipif(not Path("/proc").exists(), reason="It finds the process in /proc")
async def test_it_does_not_outlive_a_bot_that_is_killed(discord):
    bot = await discord.launch()
    (picture,) = (await discord.member(ANA).say("/odds speed:3")).files
    assert Image.open(io.BytesIO(picture.data)).format == "JPEG"
    (child,) = children_of(bot.pid)
    await bot.kill()
    async with asyncio.timeout(30):
        while is_running(child):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def children_of(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False
