"""Fixtures. With TEST_POSTGRES_URL set, whatever uses ``location`` runs on both databases."""

import logging
import os
import pickle
import secrets

import pytest
from hypothesis import HealthCheck, settings

from bot.core.kernel.runner import Core
from bot.play.driver import simulate
from bot.store.database import Database
from cogs.ui import jobs
from tests.support import Game, LoadedDice

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")


@pytest.fixture
async def postgres_url():
    """An empty schema of its own."""
    if not POSTGRES:
        pytest.skip("TEST_POSTGRES_URL is not set")
    import asyncpg

    schema = f"test_{secrets.token_hex(6)}"
    connection = await asyncpg.connect(POSTGRES)
    await connection.execute(f"CREATE SCHEMA {schema}")
    yield f"{POSTGRES}{'&' if '?' in POSTGRES else '?'}search_path={schema}"
    await connection.execute(f"DROP SCHEMA {schema} CASCADE")
    await connection.close()


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def location(request, tmp_path):
    return tmp_path / "test.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")


@pytest.fixture
def dice():
    return LoadedDice(1)


@pytest.fixture
async def database(location):
    opened = Database(location)
    await opened.open()
    yield opened
    await opened.close()


@pytest.fixture
def game(database, dice):
    """The core, without Discord."""
    return Game(Core(database, dice))


@pytest.fixture
def drawn_from_copies(monkeypatch):
    """Each drawing goes through pickle, as it does on its way to the real bot's painter."""
    paint = jobs.in_a_thread
    monkeypatch.setattr(jobs, "in_a_thread", lambda job, slow: paint(pickle.loads(pickle.dumps(job)), slow))


@pytest.fixture
async def sim(tmp_path, dice, caplog, drawn_from_copies):
    """The real cogs on simcord. An error that the bot logged fails the test."""
    async with simulate(tmp_path / "table.db", dice) as simulator:
        yield simulator
    assert [
        record.exc_text or record.message
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR
    ] == []
