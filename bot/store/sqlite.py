"""SQLite: one connection with a lock in front, since coroutines that share it unguarded lose updates."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import cast

import aiosqlite

from bot.store import migrate
from bot.store.engine import Connection, Row, StorageFault, UnusableDatabase

#: How long to wait, in seconds, for another program to let go of the file.
BUSY_WAIT = 1.0


class SqliteEngine:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = asyncio.Lock()
        self._db: aiosqlite.Connection | None = None

    async def open(self) -> None:
        try:
            await asyncio.to_thread(migrate.upgrade_sqlite, self.path)
            self._db = await aiosqlite.connect(self.path, isolation_level=None, timeout=BUSY_WAIT)
            self._db.row_factory = sqlite3.Row
            await self._db.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
            )
        except (sqlite3.Error, OSError) as error:
            await self.close()
            raise UnusableDatabase(
                f"Cannot open the database {self.path}: {error}. Check DATABASE_URL, and that the folder "
                "is writable and the disk has room."
            ) from error

    @property
    def _open(self) -> aiosqlite.Connection:
        if self._db is None:
            raise StorageFault("the database is closed")
        return self._db

    async def run(self, sql: str, **values: object) -> Sequence[Row]:
        return cast("Sequence[Row]", await self._open.execute_fetchall(sql, values))

    async def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        if rows:
            await self._open.executemany(sql, rows)

    @asynccontextmanager
    async def connect(self, *, write: bool) -> AsyncIterator[Connection]:
        async with self._lock:
            db = self._open
            try:
                if write:
                    await self.run("BEGIN IMMEDIATE")
                yield self
                if write:
                    await db.commit()
            except BaseException as error:
                # Also on cancellation: the next user of the connection must not inherit half an action.
                await db.rollback()
                if (
                    isinstance(error, sqlite3.OperationalError)
                    and error.sqlite_errorcode != sqlite3.SQLITE_ERROR
                ):
                    raise StorageFault(str(error)) from error
                raise

    async def close(self) -> None:
        async with self._lock:
            if self._db is not None:
                await self._db.close()
                self._db = None
