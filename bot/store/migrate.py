"""Bringing a database up to this release. Alembic is loaded only when there is something to do."""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.store.engine import UnusableDatabase

if TYPE_CHECKING:
    from sqlalchemy import Connection

MIGRATIONS = Path(__file__).parent / "migrations"
#: Any number will do, so long as every process takes the same lock.
_MIGRATION_LOCK = 0x6865786865


def versions() -> list[str]:
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def is_current(version: str | None) -> bool:
    if version is not None and version not in versions():
        raise UnusableDatabase(
            f"The database is from a newer Hexhelm (format {version}; this release reads up to "
            f"{versions()[-1]}). It was left untouched. Upgrade Hexhelm, or restore an older backup."
        )
    return version == versions()[-1]


def sqlite_version(path: Path) -> str | None:
    """The file's format, or None if it is new."""
    if not path.exists():
        return None
    with closing(sqlite3.connect(path)) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if tables and "alembic_version" not in tables:
            raise UnusableDatabase(f"{path} is another program's database. Point DATABASE_URL at a new file.")
        return db.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0] if tables else None


def upgrade_sqlite(path: Path) -> None:
    version = sqlite_version(path)
    if is_current(version):
        return
    from sqlalchemy import URL, NullPool, create_engine

    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    with create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool).begin() as connection:
        # The sqlite3 module would otherwise commit each CREATE on its own.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        _upgrade(connection)


async def upgrade_postgres(connect: Callable[[], Awaitable[Any]]) -> None:
    from sqlalchemy import NullPool
    from sqlalchemy.ext.asyncio import create_async_engine

    engine = create_async_engine("postgresql+asyncpg://", async_creator=connect, poolclass=NullPool)
    async with engine.begin() as connection:
        await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        await connection.run_sync(_upgrade)


def _upgrade(connection: "Connection") -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.migration import MigrationContext

    if not is_current(MigrationContext.configure(connection).get_current_revision()):
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
