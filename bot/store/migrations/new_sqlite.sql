-- What the migrations make of an empty SQLite file. A first start runs this, which spares it the second
-- that Alembic takes to load. After adding a migration, bring this up to date: a test compares the two.

CREATE TABLE alembic_version (
    version_num VARCHAR(32) NOT NULL,
    CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

CREATE TABLE meta (
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (name)
);

CREATE TABLE servers (
    server BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    last_id BIGINT NOT NULL,
    PRIMARY KEY (server)
);

CREATE TABLE records (
    server BIGINT NOT NULL,
    kind TEXT NOT NULL,
    id BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (server, kind, id)
);

CREATE TABLE actions (
    server BIGINT NOT NULL,
    number BIGINT NOT NULL,
    interaction BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    member BIGINT NOT NULL,
    at BIGINT NOT NULL,
    state BIGINT NOT NULL,
    battle BIGINT,
    result TEXT NOT NULL,
    changes TEXT,
    PRIMARY KEY (server, number),
    CONSTRAINT actions_once UNIQUE (interaction, server)
);

CREATE INDEX actions_to_undo ON actions (server, channel, number) WHERE state = 1;

CREATE INDEX actions_of_battle ON actions (server, battle, number) WHERE battle IS NOT NULL;

CREATE TABLE rolls (
    server BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    secret BIGINT NOT NULL,
    action BIGINT NOT NULL,
    place BIGINT NOT NULL,
    member BIGINT NOT NULL,
    at BIGINT NOT NULL,
    total BIGINT NOT NULL,
    label TEXT NOT NULL,
    working TEXT NOT NULL,
    PRIMARY KEY (server, channel, secret, action, place)
);

CREATE INDEX rolls_of_member ON rolls (server, member, channel, secret, action, place);

CREATE TABLE faces (
    server BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    member BIGINT NOT NULL,
    face BIGINT NOT NULL,
    rolled BIGINT NOT NULL,
    PRIMARY KEY (server, channel, member, face)
);

CREATE TABLE drafts (
    server BIGINT NOT NULL,
    id TEXT NOT NULL,
    member BIGINT NOT NULL,
    expires BIGINT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (server, id)
);

CREATE INDEX drafts_by_expiry ON drafts (expires);

INSERT INTO alembic_version VALUES ('0001');
