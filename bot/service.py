"""Running the bot against Discord."""

import logging

import aiohttp
import discord

from bot.client import Hexhelm
from bot.config import Config
from bot.store.database import Database

log = logging.getLogger(__name__)

TOKEN_STEPS = """\
  1. At https://discord.com/developers/applications, choose New Application.
  2. On its Bot page, choose Reset Token and copy the token.
  3. Put DISCORD_TOKEN=the-token in a file called .env in this folder, or in the environment.
  4. Run hexhelm again. It prints the link that invites the bot to your server.
To try the bot with no token: hexhelm play"""


class CannotStart(Exception):
    """The message tells the host what to do."""


async def serve(config: Config) -> None:
    if config.discord_token is None:
        raise CannotStart(f"Hexhelm needs a Discord bot token, and DISCORD_TOKEN is not set.\n{TOKEN_STEPS}")
    database = Database(config.database)
    await database.open()
    try:
        async with Hexhelm(database, shard_count=config.shard_count, shard_ids=config.shard_ids) as bot:
            await bot.login(config.discord_token.get_secret_value())
            print(f"Signed in as {bot.user}. To invite it to a server, open:\n{bot.invite_link}", flush=True)
            await bot.connect()
    except discord.LoginFailure:
        raise CannotStart(
            f"Discord rejected the token in DISCORD_TOKEN. Get a new one:\n{TOKEN_STEPS}"
        ) from None
    except (aiohttp.ClientError, OSError):
        raise CannotStart("Discord cannot be reached. Check this machine's connection.") from None
    finally:
        await database.close()
