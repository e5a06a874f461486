"""Sending every reply, and deferring when one would miss Discord's three seconds."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import aiohttp
import discord

from bot.core.context import Caller
from bot.rules.errors import Refusal
from bot.store.engine import AlreadyDone
from cogs.ui import errors
from cogs.ui.message import chunks, modal_of, view_of
from cogs.ui.reply import Form, Reply
from cogs.ui.workshop import Workshop

log = logging.getLogger(__name__)

#: Seconds after which to defer. The rest of the three is for the trips to and from Discord.
DEFER_AFTER = 1.8
_REMEMBERED = 4096
_NO_FILES = "⚠️ The {} could not be sent: the bot needs the **Attach Files** permission in this channel."
_UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
#: Discord's error codes.
_ALREADY_ACKNOWLEDGED, _MALFORMED = 40060, 50035

Work = Callable[[Caller], Awaitable[Reply | Form]]


def caller_of(interaction: discord.Interaction) -> Caller:
    user, channel = interaction.user, interaction.channel
    # Member.roles needs the server in the cache, which it may not be just after a start.
    roles = frozenset(user._roles) if isinstance(user, discord.Member) else frozenset()
    rights = interaction.permissions
    return Caller(
        interaction.guild_id or -user.id,
        interaction.channel_id or 0,
        user.id,
        interaction.id,
        channel.parent_id if isinstance(channel, discord.Thread) else None,
        roles,
        rights.manage_guild or rights.administrator,
    )


class Responder:
    def __init__(self) -> None:
        self.workshop = Workshop()
        self._seen: dict[int, None] = {}
        self._under_way: set[asyncio.Task[Any] | None] = set()
        self._draining = False

    async def answer(self, interaction: discord.Interaction, work: Work, *, private: bool = False) -> None:
        """``private`` is a guess at the reply, which a deferral has to make."""
        if interaction.id in self._seen:
            return
        self._seen[interaction.id] = None
        if len(self._seen) > _REMEMBERED:
            del self._seen[next(iter(self._seen))]
        exchange = _Exchange(interaction, private, self.workshop)
        task = asyncio.current_task()
        self._under_way.add(task)
        try:
            await exchange.conclude(await self._outcome(interaction, work))
        except AlreadyDone:
            log.info("Interaction %s was delivered again, and ignored", interaction.id)
        except _UNDELIVERED as error:
            # Only the kind and the code: the text of a network error may hold the interaction's token.
            status = getattr(error, "status", "no answer")
            log.warning(
                "A reply was not delivered (%s, %s). Its action stands.", type(error).__name__, status
            )
        finally:
            exchange.abandon()
            self._under_way.discard(task)

    async def _outcome(self, interaction: discord.Interaction, work: Work) -> Reply | Form:
        try:
            if self._draining:
                raise Refusal("The bot is restarting, so nothing was changed. Try again in a minute.")
            return await work(caller_of(interaction))
        except AlreadyDone:
            raise
        except Exception as error:
            return errors.explain(error)

    async def drain(self, patience: float) -> None:
        """Refuse new work, and wait for what is under way."""
        self._draining = True
        if tasks := [task for task in self._under_way if task]:
            await asyncio.wait(tasks, timeout=patience)


@dataclass(frozen=True, slots=True)
class _Upload:
    name: str
    data: bytes
    alt: str | None = None

    def file(self) -> discord.File:
        """A new one for each attempt, since sending uses it up."""
        return discord.File(io.BytesIO(self.data), self.name, description=self.alt)


def _malformed(error: Exception) -> bool:
    return isinstance(error, discord.HTTPException) and error.code == _MALFORMED


async def _acknowledge(respond: Callable[[], Awaitable[object]]) -> None:
    """Discord takes only one first response, so one that may have been lost is safe to send again."""
    try:
        try:
            await respond()
        except aiohttp.ClientConnectionError:
            await respond()
    except discord.HTTPException as error:
        if error.code != _ALREADY_ACKNOWLEDGED:
            raise
        log.warning("Discord had a response already. If this goes on, another bot is using this token.")


class _Exchange:
    """One interaction's way from reply to Discord."""

    def __init__(self, interaction: discord.Interaction, private: bool, workshop: Workshop) -> None:
        self.interaction = interaction
        self.private = private
        self.workshop = workshop
        self.deferral: asyncio.Task[None] | None = None
        self.opened = False
        self.timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)

    def _defer(self) -> None:
        # A press defers silently, which leaves every kind of reply open.
        thinking = self.interaction.message is None
        defer = partial(
            self.interaction.response.defer, ephemeral=self.private and thinking, thinking=thinking
        )
        self.deferral = asyncio.create_task(_acknowledge(defer))

    def abandon(self) -> None:
        self.timer.cancel()
        if self.deferral is not None:
            self.deferral.cancel()

    async def conclude(self, reply: Reply | Form) -> None:
        """Send the reply or, if it proves unfit to send, an error in its place."""
        try:
            await self._send(reply)
        except Exception as error:
            if isinstance(error, _UNDELIVERED) and not _malformed(error):
                raise
            await self._send(errors.explain(error))

    async def _send(self, reply: Reply | Form) -> None:
        if isinstance(reply, Form):
            self.timer.cancel()
            await _acknowledge(lambda: self.interaction.response.send_modal(modal_of(reply)))
            return
        messages = []
        part: Reply | None = reply
        while part is not None:
            messages += await self._messages(part)
            part = part.then
        self.timer.cancel()
        if self.deferral is not None:
            await self.deferral
        for message, upload in messages:
            deliver = self._follow if self.opened else self._open
            try:
                await deliver(message, upload)
            except discord.HTTPException as error:
                if upload is None or error.status not in (403, 413):
                    raise
                await deliver(
                    replace(message, text=chunks(f"{message.text}\n{_NO_FILES.format('file')}")[0]), None
                )
            self.opened = True

    async def _messages(self, reply: Reply) -> list[tuple[Reply, _Upload | None]]:
        """A reply as the messages that carry it. The last has the file and the buttons."""
        text, upload = reply.text, None
        if reply.picture or reply.file:
            if self.interaction.guild_id and not self.interaction.app_permissions.attach_files:
                text += "\n" + _NO_FILES.format("file" if reply.file else "picture")
            elif reply.file:
                upload = _Upload(*reply.file)
            elif reply.picture:
                try:
                    picture = await self.workshop.draw(self.interaction.user.id, reply.picture)
                    upload = _Upload(picture.name, picture.data, picture.alt)
                except Refusal as refusal:
                    text += f"\n⏳ No picture this time. {refusal}"
                except Exception as error:
                    text += f"\n⚠️ The picture could not be drawn. Reference: `{errors.logged(error)}`."
        *first, last = chunks(text)
        return [
            *((replace(reply, text=part, rows=()), None) for part in first),
            (replace(reply, text=last), upload),
        ]

    async def _open(self, reply: Reply, upload: _Upload | None) -> None:
        interaction = self.interaction
        pressed = interaction.message is not None
        if self.deferral is None:
            if pressed and reply.replaces:
                await _acknowledge(lambda: interaction.response.edit_message(**_edit(reply, upload)))
            else:
                await _acknowledge(lambda: interaction.response.send_message(**_new(reply, upload)))
        elif reply.replaces if pressed else (reply.private == self.private and not reply.pings):
            await interaction.edit_original_response(**_edit(reply, upload))
        elif pressed:
            await self._follow(reply, upload)
        else:
            # The first follow-up would fill the placeholder, with its privacy and without a ping.
            await interaction.edit_original_response(content="…")
            await self._follow(reply, upload)
            await interaction.delete_original_response()

    async def _follow(self, reply: Reply, upload: _Upload | None) -> None:
        await self.interaction.followup.send(**_new(reply, upload))


def _common(reply: Reply) -> dict[str, Any]:
    pinged = [discord.Object(user) for user in reply.pings if f"<@{user}>" in reply.text]
    mentions = discord.AllowedMentions(everyone=False, users=pinged, roles=False, replied_user=False)
    return {"content": reply.text, "allowed_mentions": mentions}


def _new(reply: Reply, upload: _Upload | None) -> dict[str, Any]:
    extras = {"view": view_of(reply.rows), "file": upload and upload.file()}
    return _common(reply) | {"ephemeral": reply.private} | {k: v for k, v in extras.items() if v is not None}


def _edit(reply: Reply, upload: _Upload | None) -> dict[str, Any]:
    return _common(reply) | {"view": view_of(reply.rows), "attachments": [upload.file()] if upload else []}
