"""Letting days pass in the page, for reminders and deadlines."""

from dataclasses import dataclass
from typing import Self

from bot.play.driver import Simulator
from bot.play.lines import Mistyped
from bot.rules.errors import Refusal
from bot.rules.pace import read_time, time_words

#: Seconds that pass at a time, so that each post bears about its own hour.
_STEP = 3_600


def set_the_clock(sim: Simulator, to: int) -> None:
    """The page has a clock of its own, by which it words a time such as "in 2 days"."""
    backend = sim.env.backend
    backend.advance_clock(max(0, to - backend.clock.now().timestamp()))


@dataclass(frozen=True)
class Waiting:
    sim: Simulator
    #: Seconds since 1970.
    until: int
    words: str

    @classmethod
    def typed(cls, sim: Simulator, text: str) -> Self | None:
        """For ``wait 2d``, with a slash or without. None for any other chat."""
        verb, _, rest = text.removeprefix("/").partition(" ")
        if verb.lower() != "wait":
            return None
        try:
            seconds = read_time("wait", rest)
        except Refusal:
            seconds = None
        if seconds is None:
            raise Mistyped("wait takes a time from 1m to 30d, as in: wait 12h")
        return cls(sim, sim.bot.core.now() + seconds, f"⏩ Letting {time_words(seconds)} pass…")

    async def sit_out(self) -> None:
        """If it is interrupted, a second call waits only for what is left."""
        while (now := self.sim.bot.core.now()) < self.until:
            step = min(_STEP, self.until - now)
            set_the_clock(self.sim, now + step)
            await self.sim.wait(step)
