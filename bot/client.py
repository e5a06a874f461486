"""The Discord client: it hands the core to each cog, and syncs the commands."""

import asyncio
import hashlib
import json
from random import Random, SystemRandom

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.context import Caller, Core
from bot.rules.errors import Refusal
from bot.store import meta
from bot.store.database import Database
from cogs.battle import Battles
from cogs.dice import Dice
from cogs.flying import Flying
from cogs.navigator import Navigator
from cogs.pilots import Pilots
from cogs.roster import Roster
from cogs.server import Server
from cogs.ships import Ships
from cogs.turning import Turning
from cogs.ui.family import Router
from cogs.ui.reply import Reply
from cogs.ui.responder import Responder

FAMILIES = (Flying, Turning, Navigator, Battles, Dice, Pilots, Ships, Roster, Server)
#: Replies to commands need no right to see a channel or send messages, and none has an embed.
PERMISSIONS = discord.Permissions(attach_files=True)
#: Seconds for the last "restarting" replies to go out.
_LATECOMERS = 2.0
# The bot has no use for voice, so its missing libraries are no news.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def invite_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


class Hexhelm(commands.AutoShardedBot):
    def __init__(
        self,
        database: Database,
        *,
        dice: Random | None = None,
        shard_count: int | None = None,
        shard_ids: list[int] | None = None,
        intents: discord.Intents | None = None,
    ) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=intents or discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
            shard_ids=shard_ids,  # type: ignore[arg-type]
        )
        self.core = Core(database, dice or SystemRandom())
        self.responder = Responder()
        self.families = [family(self) for family in FAMILIES]
        self.router = Router(self.responder, self.families)
        self.tree.error(self._on_tree_error)

    async def setup_hook(self) -> None:
        for family in self.families:
            await self.add_cog(family)
        tree = json.dumps(
            [command.to_dict(self.tree) for command in self.tree.get_commands()], sort_keys=True
        )
        digest = hashlib.sha256(tree.encode()).hexdigest()
        await meta.once(self.core.database.engine, f"commands:{self.application_id}", digest, self.tree.sync)

    @property
    def connected(self) -> bool:
        """Whether every shard of this process is on the gateway."""
        up = sum(not shard.is_closed() for shard in self.shards.values())
        return up == len(self.shard_ids or range(self.shard_count or 1))

    async def finish(self, patience: float) -> None:
        """Answer what is under way, telling latecomers that the bot is restarting, and leave the gateway."""
        await self.responder.drain(patience)
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        await self.responder.drain(_LATECOMERS)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self.router.route(interaction)

    async def _on_tree_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """What fails before a command is reached goes to the same handler as what fails in one."""

        async def fail(caller: Caller) -> Reply:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("That command has changed. Restart your Discord app to load the new one.")
            raise error

        if interaction.type is discord.InteractionType.application_command:
            await self.responder.answer(interaction, fail, private=True)
