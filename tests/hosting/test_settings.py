"""Settings, the scrubbing of the log, and the pace of logins."""

import logging
from pathlib import Path

import pytest

from bot.config import BadSettings, Config, location_of
from bot.hosting import logs
from bot.hosting.signin import Allowance

DAY = 86_400


@pytest.fixture
def load(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in Config.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)

    def load(text, encoding="utf-8"):
        (tmp_path / ".env").write_text(text, encoding)
        return Config.load()

    return load


def test_the_example_file_names_every_setting_and_changes_none(load):
    example = (Path(__file__).parents[2] / ".env.example").read_text("utf-8")
    assert all(f"{name.upper()}=" in example for name in Config.model_fields)
    assert load(example) == load("")


def test_forms_of_database_url(load, tmp_path):
    for url in ("bot.db", "sqlite:///bot.db", f"sqlite+aiosqlite:///{tmp_path}/bot.db"):
        assert location_of(url) == tmp_path.resolve() / "bot.db"
    assert location_of("postgres://u:p@db/bot") == "postgresql://u:p@db/bot"


def test_a_token_is_forgiven_its_wrapping(load):
    assert load('DISCORD_TOKEN=" Bot abc.def "').discord_token.get_secret_value() == "abc.def"


def test_shards(load):
    assert load("SHARD_COUNT=4\nSHARD_IDS=2, 3").shard_ids == [2, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("DISCORD_TOKEN=hunter2 hunter2", "DISCORD_TOKEN: has a space"),
        ("DATABASE_URL=mysql://u:hunter2@db/bot", "DATABASE_URL: must be"),
        ("DATABASE_URL=postgresql:/u:hunter2@db/bot", "DATABASE_URL: must be"),
        ("DATABASE_URL=u:hunter2@db/bot", "DATABASE_URL: must be"),
        ("DATABASE_URL=host=db password=hunter2", "DATABASE_URL: must be"),
        ("SHARD_IDS=0", "SHARD_IDS needs SHARD_COUNT"),
        ("SHARD_COUNT=2\nSHARD_IDS=2", "must be below it"),
        ("SHARD_COUNT=2\nSHARD_IDS=1,1", "twice"),
        ("SHARD_COUNT=2\nSHARD_IDS=hunter2", "SHARD_IDS: "),
        ("BACKUPS_KEPT=-1", "BACKUPS_KEPT: "),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(load, text, words):
    with pytest.raises(BadSettings, match=words) as raised:
        load(text)
    assert "hunter2" not in str(raised.value)


def test_a_file_as_powershell_writes_it(load):
    with pytest.raises(BadSettings, match="Save it again as UTF-8"):
        load("DISCORD_TOKEN=abc", "utf-16")


def test_scrubbing(monkeypatch):
    monkeypatch.setattr(logs, "_secrets", set())
    logs.hide_password("postgresql://bot:p%40ss/word@db/bot")
    logs.hide_password("postgresql:///bot?password=hunter2&host=db")
    text = "p%40ss/word p@ss/word hunter2 /webhooks/1/abc-D_e/messages /interactions/2/abc/callback"
    assert (
        logs.scrub(text).replace("[hidden]", "#") == "# # # /webhooks/1/#/messages /interactions/2/#/callback"
    )


@pytest.mark.parametrize(
    ("error", "traced"), [(ConnectionResetError("gone"), False), (KeyError("bug"), True)]
)
def test_a_lost_connection_is_logged_without_a_traceback(error, traced):
    record = logging.makeLogRecord({"msg": "Shard %s", "args": (0,), "exc_info": (type(error), error, None)})
    logs._brief(record)
    assert (record.exc_info is not None, record.getMessage()) == (
        traced,
        "Shard 0" if traced else "Shard 0 (gone)",
    )


def test_ordinary_restarts_do_not_wait():
    assert Allowance(1000, 501, DAY, 1).wait(1) == 0


@pytest.mark.parametrize(("processes", "shards_each"), [(1, 1), (1, 16), (8, 1), (16, 4)])
def test_a_day_of_crashing_every_second_leaves_logins_over(processes, shards_each):
    left, shards = 1000, processes * shards_each
    logins_at = [0.0] * processes
    while (now := min(logins_at)) < DAY:
        left -= shards_each
        logins_at[logins_at.index(now)] = now + 1 + Allowance(1000, left, DAY - now - 1, 1).wait(shards)
    assert 0 < left < 500
