"""Drawing in a process of its own, since in a thread it would take turns with the event loop."""

import asyncio
import itertools
import os
import pickle
import sys
from contextlib import suppress

from bot.draw.picture import Drawing, Picture
from bot.draw.worker import HEADER, message

_WORKER = (sys.executable, "-P", "-m", "bot.draw.worker")
#: Bytes of answers that may be read ahead.
_BUFFER = 2**20
#: Seconds after which a picture's process counts as stuck, and how many times as long a slow job has.
PATIENCE, _SLOWER = 30.0, 6


class NotDrawn(Exception):
    """The drawing raised an error, or its process ended or got stuck."""


def _environment() -> dict[str, str]:
    # Else glibc gives the replays' thread a heap of its own, which keeps its room afterwards.
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "1"}


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process = process
        self._jobs, self._answers = process.stdin, process.stdout
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Picture | str]] = {}
        self.reading = asyncio.create_task(self._read())

    async def draw(self, drawing: Drawing, is_slow: bool) -> Picture | str:
        number = next(self._numbers)
        self._jobs.write(message(number, is_slow, drawing))
        self._waiting[number] = asyncio.get_running_loop().create_future()
        return await self._waiting[number]

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        # Unlike gather, this leaves the reading to finish even if the caller is cancelled.
        await asyncio.wait([self.reading])
        await self._process.wait()

    async def _read(self) -> None:
        try:
            with suppress(asyncio.IncompleteReadError):
                while True:
                    number, _, length = HEADER.unpack(await self._answers.readexactly(HEADER.size))
                    self._settle(number, pickle.loads(await self._answers.readexactly(length)))
        finally:
            for number in list(self._waiting):
                self._settle(number, "The process that draws has ended.")

    def _settle(self, number: int, answer: Picture | str) -> None:
        waiting = self._waiting.pop(number)
        if not waiting.cancelled():
            waiting.set_result(answer)


class Painter:
    """Its process starts with the first picture, and again with the next if it has ended or got stuck."""

    def __init__(self) -> None:
        self._worker: _Worker | None = None
        self._starting = asyncio.Lock()

    async def draw(self, drawing: Drawing, is_slow: bool) -> Picture:
        async with self._starting:
            if self._worker is None or self._worker.reading.done():
                pipe, env = asyncio.subprocess.PIPE, _environment()
                self._worker = _Worker(
                    await asyncio.create_subprocess_exec(
                        *_WORKER, stdin=pipe, stdout=pipe, env=env, limit=_BUFFER
                    )
                )
        worker, patience = self._worker, PATIENCE * _SLOWER if is_slow else PATIENCE
        try:
            async with asyncio.timeout(patience):
                answer = await worker.draw(drawing, is_slow)
        except TimeoutError:
            await worker.end()
            answer = f"The process that draws gave no answer in {patience:g} seconds, and was ended."
        if isinstance(answer, str):
            raise NotDrawn(answer)
        return answer

    async def close(self) -> None:
        if self._worker is not None:
            await self._worker.end()
