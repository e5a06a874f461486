"""Looking for battles whose clock is due, and keeping the bot's downtime out of every clock."""

import asyncio
import logging
from contextlib import suppress

from bot.client import Hexhelm
from bot.rules.errors import Refusal
from bot.store import clocks
from bot.store.clocks import Due
from bot.store.engine import StorageFault, UnknownOutcome
from bot.store.runs import Run
from cogs.ui.opening import UNDELIVERED

log = logging.getLogger(__name__)

#: Seconds between looks, and without one after which the bot counts as having been down.
EVERY, OUTAGE = 5, 30
#: Seconds between notes that the clocks are running. A kill gives players up to this much more time.
NOTE_EVERY = 600
#: Seconds until a battle that could not be attended to is tried again.
RETRY = 60
AT_ONCE = 8


class Timekeeper:
    def __init__(self, bot: Hexhelm, run: Run) -> None:
        self._bot = bot
        self._run = run
        self._now = bot.core.now
        #: Up to when time has been counted or excused. None until the last process's note has been read.
        self._settled: int | None = None
        self._noted = 0
        self._under_way: dict[Due, asyncio.Task[None]] = {}

    async def excuse_downtime(self) -> None:
        """Call it first before any command is taken."""
        now = self._now()
        if self._settled is not None and now - self._settled <= OUTAGE:
            return
        since = await self._run.clocks_ran_until() if self._settled is None else self._settled
        async with self._run.engine.connect(write=True) as db:
            await clocks.excuse(db, self._run.servers, since, now)
        self._settled = now

    async def keep(self, stop: asyncio.Event) -> None:
        """Until ``stop`` is set. What is under way by then is finished."""
        stopping, failing = asyncio.create_task(stop.wait()), False
        try:
            while not stop.is_set():
                try:
                    await self._tick()
                    failing = False
                except (StorageFault, UnknownOutcome) as error:
                    if not failing:
                        log.error("Reminders and deadlines wait for the database: %s", error)
                    failing = True
                waits = (stopping, *self._under_way.values())
                await asyncio.wait(waits, timeout=EVERY, return_when=asyncio.FIRST_COMPLETED)
            await self.finish()
            if self._settled:
                with suppress(StorageFault, UnknownOutcome):
                    await self._run.note_clocks_running(self._settled)
        finally:
            for task in (stopping, *self._under_way.values()):
                task.cancel()

    async def _tick(self) -> None:
        await self.excuse_downtime()
        if not (self._bot.is_ready() and self._bot.connected):
            return
        now = self._now()
        await self.look()
        self._settled = now
        if now - self._noted >= NOTE_EVERY:
            await self._run.note_clocks_running(now)
            self._noted = now

    async def look(self) -> None:
        """Start on the battles that are due. One that Discord is slow about holds up no other."""
        # One of these may be finished by the time that the list comes back, and still be in it.
        begun = set(self._under_way)
        async with self._run.engine.connect(write=False) as db:
            found = await clocks.due(db, self._run.servers, self._now(), AT_ONCE)
        for due in found:
            if due not in begun and len(self._under_way) < AT_ONCE:
                self._under_way[due] = asyncio.create_task(self._attend(due))

    async def finish(self) -> None:
        await asyncio.gather(*self._under_way.values())

    async def _attend(self, due: Due) -> None:
        try:
            await self._bot.pacer.attend(*due)
        except Exception as error:
            if isinstance(error, (Refusal, StorageFault, UnknownOutcome, *UNDELIVERED)):
                log.warning(
                    "The clock in channel %s will be tried again (%s).", due.channel, type(error).__name__
                )
            else:
                log.exception("The clock in channel %s will be tried again", due.channel)
            await self._put_off(due)
        finally:
            del self._under_way[due]

    async def _put_off(self, due: Due) -> None:
        try:
            async with self._run.engine.connect(write=True) as db:
                await clocks.put_off(db, due, self._now(), self._now() + RETRY)
        except (StorageFault, UnknownOutcome):
            await asyncio.sleep(EVERY)
