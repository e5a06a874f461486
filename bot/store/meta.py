"""Facts about the installation as a whole."""

from collections.abc import Awaitable, Callable

from bot.store.engine import Engine

_READ = "SELECT value FROM meta WHERE name = :name"


async def once(engine: Engine, name: str, value: str, work: Callable[[], Awaitable[object]]) -> None:
    """Do ``work`` unless ``name`` already has this value. Of processes that start together, one does it."""
    async with engine.connect(write=False) as db:
        if any(row["value"] == value for row in await db.run(_READ, name=name)):
            return
    async with engine.connect(write=True) as db:
        (held,) = await db.run(
            """INSERT INTO meta (name, value) VALUES (:name, '')
            ON CONFLICT (name) DO UPDATE SET value = meta.value RETURNING value""",
            name=name,
        )
        if held["value"] != value:
            await work()
            await db.run("UPDATE meta SET value = :value WHERE name = :name", name=name, value=value)
