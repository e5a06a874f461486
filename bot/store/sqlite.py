"""SQLite: one connection with a lock in front, since coroutines that share it unguarded lose updates."""

import asyncio
import sqlite3
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import cast

import aiosqlite

from bot.store import migrate
from bot.store.engine import BATCH, Connection, Reader, Row, StorageFault, UnusableDatabase

#: How long to wait, in seconds, for another program to let go of the file.
BUSY_WAIT = 1.0


def unopenable(path: Path, error: Exception) -> UnusableDatabase:
    advice = "Check DATABASE_URL, and that the folder is writable and the disk has room."
    if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        advice = "If this is the bot's file, it is damaged: hexhelm restore lists its backups."
    return UnusableDatabase(f"Cannot open the database {path}: {error}. {advice}")


class SqliteEngine:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = asyncio.Lock()
        self._db: aiosqlite.Connection | None = None

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise unopenable(self.path, error) from error

    async def version(self) -> str | None:
        with self._opening():
            return await asyncio.to_thread(migrate.sqlite_version, self.path)

    async def open(self) -> None:
        with self._opening():
            await asyncio.to_thread(migrate.upgrade_sqlite, self.path)
            self._db = await aiosqlite.connect(self.path, isolation_level=None, timeout=BUSY_WAIT)
            self._db.row_factory = sqlite3.Row
            try:
                await self._db.executescript(
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
                )
            except BaseException:
                await self.close()
                raise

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

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Reader]:
        async def read(sql: str) -> AsyncGenerator[Sequence[Row], None]:
            async with self._open.execute(sql) as cursor:
                while rows := await cursor.fetchmany(BATCH):
                    yield cast("Sequence[Row]", rows)

        async with self.connect(write=False):
            await self.run("BEGIN")
            yield read
            await self._open.rollback()

    async def close(self) -> None:
        async with self._lock:
            if self._db is not None:
                await self._db.close()
                self._db = None
