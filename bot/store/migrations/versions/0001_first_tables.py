"""The first tables. Every key starts with the server, so one server can be copied or erased alone."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def number(name: str, *, key: bool = False, null: bool = False) -> sa.Column[Any]:
    # Discord ids need 64 bits.
    return sa.Column(name, sa.BigInteger, primary_key=key, nullable=null, autoincrement=False)


def text(name: str, *, key: bool = False, null: bool = False) -> sa.Column[Any]:
    return sa.Column(name, sa.Text, primary_key=key, nullable=null)


def server() -> sa.Column[Any]:
    return number("server", key=True)


def upgrade() -> None:
    op.create_table("meta", text("name", key=True), text("value"))
    op.create_table("servers", server(), number("revision"), number("last_id"))
    op.create_table("records", server(), text("kind", key=True), number("id", key=True), text("body"))
    op.create_table(
        "actions",
        server(),
        number("number", key=True),
        *map(number, ("interaction", "channel", "member", "at", "state")),
        number("battle", null=True),
        text("result"),
        text("changes", null=True),
        sa.UniqueConstraint("interaction", "server", name="actions_once"),
    )
    undoable, logged = sa.text("state = 1"), sa.text("battle IS NOT NULL")
    op.create_index(
        "actions_to_undo",
        "actions",
        ["server", "channel", "number"],
        sqlite_where=undoable,
        postgresql_where=undoable,
    )
    op.create_index(
        "actions_of_battle",
        "actions",
        ["server", "battle", "number"],
        sqlite_where=logged,
        postgresql_where=logged,
    )
    op.create_table(
        "rolls",
        server(),
        *(number(name, key=True) for name in ("channel", "secret", "action", "place")),
        *map(number, ("member", "at", "total")),
        text("label"),
        text("working"),
    )
    op.create_index("rolls_of_member", "rolls", ["server", "member", "channel", "secret", "action", "place"])
    op.create_table(
        "faces",
        server(),
        *(number(name, key=True) for name in ("channel", "member", "face")),
        number("rolled"),
    )
    op.create_table(
        "drafts",
        server(),
        text("id", key=True),
        number("member"),
        number("expires"),
        text("kind"),
        text("body"),
    )
    op.create_index("drafts_by_expiry", "drafts", ["expires"])
