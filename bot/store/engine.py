"""What the store needs of a database. Queries are one set of SQL strings with ``:named`` parameters."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, Protocol

#: A SQLite file, or a PostgreSQL URL.
Location = Path | str
Row = Mapping[str, Any]


class StorageFault(Exception):
    """The database is full, locked or out of reach, and nothing was changed."""


class AlreadyDone(Exception):
    """This interaction has been acted on before."""


class UnusableDatabase(Exception):
    """The database cannot be opened. The message tells the host what to do."""


class Connection(Protocol):
    async def run(self, sql: str, **values: object) -> Sequence[Row]: ...

    async def run_many(self, sql: str, rows: Sequence[Row]) -> None: ...


class Engine(Protocol):
    async def open(self) -> None:
        """Connect, and create or migrate the tables."""

    def connect(self, *, write: bool) -> AbstractAsyncContextManager[Connection]:
        """With ``write``, a transaction that commits unless its block raises."""

    async def close(self) -> None: ...


def engine_for(location: Location) -> Engine:
    if isinstance(location, Path):
        from bot.store.sqlite import SqliteEngine

        return SqliteEngine(location)
    try:
        from bot.store.postgres import PostgresEngine
    except ModuleNotFoundError as error:
        raise UnusableDatabase(
            'PostgreSQL needs its driver. In the clone, run: pip install ".[postgres]"'
        ) from error
    return PostgresEngine(location)
