"""PostgreSQL: a pool of connections, where a transaction locks its server's row."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any

import asyncpg

from bot.store import migrate
from bot.store.engine import Connection, Row, StorageFault, UnusableDatabase

POOL_SIZE = 8
TIMEOUT = 10.0
_OUT_OF_REACH = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.PostgresConnectionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.OperatorInterventionError,
    asyncpg.LockNotAvailableError,
    asyncpg.ReadOnlySQLTransactionError,
)


@lru_cache(maxsize=256)
def _numbered(sql: str) -> tuple[str, list[str]]:
    names = list(dict.fromkeys(re.findall(r":(\w+)", sql)))
    return re.sub(r":(\w+)", lambda found: f"${names.index(found[1]) + 1}", sql), names


class _Connection:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    async def run(self, sql: str, **values: object) -> Sequence[Row]:
        query, names = _numbered(sql)
        rows: Sequence[Row] = await self._connection.fetch(query, *(values[name] for name in names))
        return rows

    async def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        query, names = _numbered(sql)
        if rows:
            await self._connection.executemany(query, [[row[name] for name in names] for row in rows])


class PostgresEngine:
    def __init__(self, url: str) -> None:
        self._url = url
        self._pool: Any = None

    async def open(self) -> None:
        try:
            self._pool = await asyncpg.create_pool(
                self._url,
                min_size=1,
                max_size=POOL_SIZE,
                timeout=TIMEOUT,
                server_settings={"lock_timeout": "10s"},
            )
            await migrate.upgrade_postgres(lambda: asyncpg.connect(self._url, timeout=TIMEOUT))
        except (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            await self.close()
            # A parser's complaint may quote the URL, password and all.
            reason = "the URL is malformed" if isinstance(error, ValueError) else str(error) or "no answer"
            raise UnusableDatabase(
                f"Cannot open the PostgreSQL database: {reason}. Check DATABASE_URL and that the server runs."
            ) from None

    @asynccontextmanager
    async def connect(self, *, write: bool) -> AsyncIterator[Connection]:
        committing = False
        try:
            async with self._pool.acquire(timeout=TIMEOUT) as connection:
                if not write:
                    yield _Connection(connection)
                    return
                async with connection.transaction():
                    yield _Connection(connection)
                    committing = True
        except _OUT_OF_REACH as error:
            # If the connection broke during the commit, nobody can say that nothing was changed.
            if committing:
                raise
            raise StorageFault(str(error)) from error

    async def close(self) -> None:
        if self._pool is not None:
            await self._pool.close()
            self._pool = None
