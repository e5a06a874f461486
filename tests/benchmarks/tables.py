"""Many channels at once: ``python -m tests.benchmarks.tables``.

Each plays the fight of ``a_round`` against the real process, and taps again as soon as it has its answer.
"""

import asyncio
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from tests.benchmarks.a_round import CREW, FIGHTERS, Table
from tests.benchmarks.load import megabytes
from tests.loopback import Loopback, server_id

CHANNELS = 200
#: Times as many channels, for the load that it is not expected to keep up with.
OVERLOAD = 5
_NAMES = ("GM", "Cy", *FIGHTERS.values(), *CREW)
#: Past the servers that the large database comes with.
_FIRST_SERVER = 11_000
_FIRST_MEMBER = 700_000_000_000_000_000


@dataclass
class Tap:
    interaction: int
    #: Seconds to the first response, if it was in time, and to the last post.
    first: float | None = None
    whole: float | None = None
    announced: bool = False


def servers(count):
    return [server_id(_FIRST_SERVER + number) for number in range(count)]


class Channel:
    """What a ``Table`` needs of a simulator, over the loopback."""

    def __init__(self, discord, server):
        first = _FIRST_MEMBER + server % 10**12 * len(_NAMES)
        self.members = {
            name: discord.member(first + place, server, manager=name == "GM")
            for place, name in enumerate(_NAMES)
        }
        self.taps = []

    async def say(self, who, line, where=None):
        for name, member in self.members.items():
            line = line.replace(f"add:{name} ", f"add:{member.user} ")
        return _as_read(await self.members[who].say(line))

    async def press(self, who, post, label):
        """A tap that Discord gave up on is made again, as a player would."""
        while True:
            start, exchange = time.perf_counter(), self.members[who].press(post, label)
            self.taps.append(tap := Tap(exchange.id))
            await exchange.until(lambda: exchange.expired or _is_whole(exchange, post), patience=120)  # noqa: B023
            if not exchange.expired:
                tap.first, tap.whole = exchange.acknowledged, time.perf_counter() - start
                tap.announced = not exchange.private
                return _as_read(exchange)


def _is_whole(exchange, pressed):
    """Here, a press in a private panel always brings a public post, and a notice ends every NPC's turn."""
    if not exchange.answered:
        return False
    if "🚫" in exchange.text or (exchange.private and not pressed.private):
        return True
    return any(post.controls and not post.private for post in exchange.posts)


def _as_read(exchange):
    exchange.posts = [replace(post, text=post.text.replace("\xa0", " ")) for post in exchange.posts]
    return exchange


async def set_up(discord, servers):
    tables = [Table(Channel(discord, server)) for server in servers]
    for start in range(0, len(tables), 20):
        await asyncio.gather(*(table.set_up() for table in tables[start : start + 20]))
    return tables


async def play(tables, rounds):
    """Every tap, and how many were answered in a second."""
    for table in tables:
        table.sim.taps.clear()
    start = time.perf_counter()

    async def play_at(table):
        for _ in range(rounds):
            await table.play_round()

    await asyncio.gather(*map(play_at, tables))
    taps = [tap for table in tables for tap in table.sim.taps]
    return taps, sum(tap.first is not None for tap in taps) / (time.perf_counter() - start)


def applied(database, taps):
    """The taps that changed something, by the database's own record."""
    with closing(sqlite3.connect(database)) as db:
        rows = db.execute("SELECT interaction FROM actions WHERE server >= ?", (server_id(_FIRST_SERVER),))
        stored = {interaction for (interaction,) in rows}
    return [tap for tap in taps if tap.interaction in stored]


async def measure(folder):
    everywhere = servers(OVERLOAD * CHANNELS)
    async with Loopback(folder, everywhere) as discord:
        process = await discord.launch(BACKUPS_KEPT=0)
        tables = await set_up(discord, everywhere)
        for playing, rounds in ((tables[:CHANNELS], 3), (tables, 1)):
            taps, rate = await play(playing, rounds)
            answered, changed = [tap for tap in taps if tap.first], applied(discord.database, taps)
            print(
                f"{len(playing):,} channels: {rate:.0f} actions a second, in {megabytes(process):.0f} MB. "
                f"Of {len(taps):,} taps, {len(taps) - len(answered):,} expired. "
                f"Of {len(changed):,} that changed a battle, {sum(not tap.announced for tap in changed)} "
                f"went unannounced. The slowest response took {max(tap.first for tap in answered):.1f} s, "
                f"and the slowest whole answer {max(tap.whole for tap in answered):.1f} s."
            )
        assert "Traceback" not in process.log, process.log


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(Path(scratch)))
