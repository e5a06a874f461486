"""The bot's line to Discord, which requests under way share evenly."""

import asyncio
import time

_SLICE = 4096


class Uplink:
    def __init__(self):
        #: None is a line with no limit.
        self.bits_a_second = None
        self._free_at = 0

    async def carry(self, size):
        """Slices are booked by the clock, so that a sleep that overruns does not slow the line."""
        through_at = time.monotonic()
        while size > 0 and self.bits_a_second:
            through_at = max(through_at, self._free_at) + min(size, _SLICE) * 8 / self.bits_a_second
            self._free_at = through_at
            await asyncio.sleep(through_at - time.monotonic())
            size -= _SLICE
