"""What was stored in each format still opens, whole. Never edit or remake these files: add the next."""

import sqlite3
from contextlib import closing
from random import Random

from bot.core import history, rolling, seat, undoing, viewing
from bot.core.context import Caller, Core
from bot.core.events import decode_events
from bot.store.database import Database
from cogs.ui.words.battle import log_file
from tests.support import DATA

SERVER, CHANNEL, GM, ANA = (1456074443980800000 + n for n in (24, 27, 29, 36))


async def test_format_0001(tmp_path):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((DATA / "format-0001.sql").read_text("utf-8"))
        results = [result for (result,) in db.execute("SELECT result FROM actions")]
    assert len({type(event) for result in results for event in decode_events(result)}) == 24
    database = Database(path)
    await database.open()
    try:
        core, gm = Core(database, Random(1)), Caller(SERVER, CHANNEL, GM, 1, manages_server=True)
        table = await core.read(gm, viewing.table)
        wasp = table.ships[0]
        assert [ship.name for ship in table.ships] == ["Wasp", "Moth", "TIE fighter"]
        assert (table.battle.round, table.battle.terrain[0].label) == (2, "Fog")
        assert (wasp.token.pose.hex.number, wasp.sheet.dex, wasp.flight.damage, wasp.flight.condition) == (
            "5054",
            20,
            15,
            1,
        )
        settings = await core.read(gm, lambda tx: tx.world.settings)
        assert (settings.speed_rules.change_dc, len(settings.table.maneuvers)) == (12, 7)
        assert await core.read(gm, seat.macros, ANA) == {"laser": "6d10x2"}
        assert (await core.read(gm, rolling.recent, ANA, False, 0)).page.items[-1].label == "luck"
        battle, log = await history.whole_log(core, gm, table.battle.id, changes=True)
        assert b"Wasp tries 1-02" in log_file(battle, log)
        assert history.positions(battle, log)
        assert (await core.write(gm, undoing.undo_last)).table.battle.round == 1
    finally:
        await database.close()
