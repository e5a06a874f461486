"""Backups of a SQLite file. Each is a whole database, named for when and why it was made."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.store.engine import UnusableDatabase

AUTOMATIC = "automatic"
INTERVAL = timedelta(days=1)
_STAMP = "%Y-%m-%d-%H%M%S"
_STAMPED = "[0-9][0-9][0-9][0-9]-??-??-??????.??????Z"
_UNFINISHED = ".unfinished"


def folder_of(database: Path) -> Path:
    return database.with_name(f"{database.name}-backups")


def listed(database: Path, why: str = "*") -> list[Path]:
    """Oldest first."""
    return sorted(folder_of(database).glob(f"{_STAMPED}-{why}.db"))


def made_at(backup: Path) -> datetime:
    return datetime.strptime(backup.name.partition(".")[0], _STAMP).replace(tzinfo=UTC)


def new_name(database: Path, why: str) -> Path:
    folder_of(database).mkdir(mode=0o700, exist_ok=True)
    return folder_of(database) / f"{datetime.now(UTC):{_STAMP}.%f}Z-{why}.db"


@contextmanager
def whole(target: Path) -> Iterator[Path]:
    """A file to fill, which takes the target's name only once it is complete and on disk."""
    unfinished = target.with_name(target.name + _UNFINISHED)
    unfinished.unlink(missing_ok=True)
    unfinished.touch(mode=0o600)
    try:
        yield unfinished
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def check(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db:
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise UnusableDatabase(f"{path} is damaged. hexhelm restore lists the backups.")


def fill(empty: Path, database: Path) -> None:
    """Copy the database as it stands at one moment. The bot may go on writing to it."""
    with closing(sqlite3.connect(database)) as db:
        db.execute("VACUUM INTO ?", (str(empty),))
    check(empty)


def take(database: Path, why: str, keep: int) -> Path:
    """Make a backup, and only then remove the oldest that were made for the same reason."""
    for left_by_a_kill in folder_of(database).glob(f"*-{why}.db{_UNFINISHED}*"):
        left_by_a_kill.unlink()
    older = listed(database, why)
    target = new_name(database, why)
    with whole(target) as file:
        fill(file, database)
    for backup in older[::-1][keep - 1 :]:
        backup.unlink()
    return target


def is_due(database: Path) -> bool:
    """By the calendar and not by uptime, so that a machine that is mostly off or asleep gets them too."""
    now = datetime.now(UTC)
    return all(abs(now - made_at(backup)) >= INTERVAL for backup in listed(database, AUTOMATIC))
