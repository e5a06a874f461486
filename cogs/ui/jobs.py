"""Slow work (pictures and files) runs away from the event loop, one job at a time for each user."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.draw.picture import Drawing, Picture
from bot.rules.errors import Refusal

T = TypeVar("T")
#: Jobs that one user may have running or waiting.
QUEUE = 4
#: Jobs that read a whole history, under way at once for all users together.
LONG_JOBS = 2


async def in_a_thread(drawing: Drawing, is_slow: bool) -> Picture:
    return await asyncio.to_thread(drawing)


class JobQueue:
    def __init__(self) -> None:
        #: The service puts its ``Painter`` here. The simulator has no load to spread.
        self.paint: Callable[[Drawing, bool], Awaitable[Picture]] = in_a_thread
        self._jobs: Counter[int] = Counter()
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._long_jobs = asyncio.Semaphore(LONG_JOBS)

    @asynccontextmanager
    async def turn(self, user: int) -> AsyncIterator[None]:
        if self._jobs[user] >= QUEUE:
            raise Refusal(f"Slow down: the bot is still working on your last {QUEUE} pictures or files.")
        self._jobs[user] += 1
        try:
            async with self._turns.setdefault(user, asyncio.Lock()):
                yield
        finally:
            self._jobs[user] -= 1
            if not self._jobs[user]:
                del self._jobs[user]

    @asynccontextmanager
    async def long_turn(self, user: int) -> AsyncIterator[None]:
        """For a job that holds much in memory. It must not wait for a download, since others wait for it."""
        async with self.turn(user), self._long_jobs:
            yield

    async def run(self, user: int, job: Callable[[], T]) -> T:
        async with self.turn(user):
            return await asyncio.to_thread(job)

    async def draw(self, user: int, picture: Drawing | Picture) -> Picture:
        """For one that takes milliseconds, which must not queue behind a file or a replay."""
        if isinstance(picture, Picture):
            return picture
        async with self.turn(user):
            return await self.paint(picture, False)
