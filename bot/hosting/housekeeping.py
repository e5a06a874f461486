"""Chores while the bot runs: sweeping expired drafts, and the day's backup."""

import asyncio
import logging
import sqlite3
from functools import partial
from pathlib import Path

from bot.store import backups, drafts
from bot.store.database import Database
from bot.store.engine import StorageFault, UnusableDatabase

log = logging.getLogger(__name__)

#: Seconds before the first round, which keeps it out of the way of the start, and between rounds.
FIRST, EVERY = 2, 600


async def keep_house(database: Database, backups_kept: int) -> None:
    await asyncio.sleep(FIRST)
    while True:
        await do_chores(database, backups_kept)
        await asyncio.sleep(EVERY)


async def do_chores(database: Database, backups_kept: int) -> None:
    """A chore that fails is logged, and is tried again in the next round."""
    chores = {
        "sweep drafts": partial(_sweep, database),
        "make a backup": partial(_back_up, database, backups_kept),
    }
    for name, chore in chores.items():
        try:
            await chore()
        except (StorageFault, UnusableDatabase, sqlite3.Error, OSError) as error:
            log.error("Could not %s: %s", name, error)
        except Exception:
            log.exception("Could not %s", name)


async def _sweep(database: Database) -> None:
    async with database.engine.connect(write=True) as db:
        await drafts.sweep(db)


async def _back_up(database: Database, kept: int) -> None:
    path = database.location
    if not (kept and isinstance(path, Path) and backups.is_due(path)):
        return
    async with database.engine.connect(write=False) as db:
        # A backup of nothing would put off the first real one for a day.
        if not await db.run("SELECT 1 FROM servers LIMIT 1"):
            return
    log.info("Saved the backup %s", await asyncio.to_thread(backups.take, path, backups.AUTOMATIC, kept))
