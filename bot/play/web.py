"""Playing in simcord's Discord-like page, on loopback."""

import asyncio
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord
import simcord
from simcord.backend.models import Message
from simcord.backend.serializers import user_payload

from bot.play.driver import GM, Simulator
from bot.play.lines import Mistyped
from bot.play.stock import CAST, FIRST_PLAYER, stocked_simulator
from bot.play.waiting import Waiting, set_the_clock

_WELCOME = (
    f"Welcome. {CAST} Switch between them with “Viewing as”.\n"
    "Try `/maneuver 3-05L`, `/turn MC:C` or `/help`: pick the command from the list, or type it and send."
    "\nSend `wait 2d` to let time pass, for reminders and deadlines."
)


async def _when_free(operation: Callable[[], Awaitable[object]]) -> None:
    """simcord does one thing at a time, and the page may be in the middle of one."""
    while True:
        try:
            await operation()
        except simcord.SetupError as error:
            if "overlap" not in str(error):
                raise
            await asyncio.sleep(0.02)
        else:
            return


async def answer_chat(sim: Simulator, who: str, text: str) -> None:
    """The page sends a command that was not picked from its list as plain chat. Run it all the same."""
    try:
        if waiting := Waiting.typed(sim, text):
            await _announce(sim, waiting.words)
            return await _when_free(waiting.sit_out)
        if not text.startswith("/"):
            raise Mistyped("I answer commands, which start with a slash. Try /help.")
        if "file:" in text.lower():
            raise Mistyped("To attach a file, pick the command from the list as you type it.")
        await _when_free(lambda: sim.say(who, text))
    except (Mistyped, simcord.SetupError) as error:
        await _announce(sim, str(error))


def keep_typed_commands_private(sim: Simulator) -> None:
    """A command sent as chat may be a secret roll, so from its first moment only its author sees it."""
    backend = sim.env.backend
    commit = backend.commit_message

    def commit_privately(message: Message, *, broadcast: bool = True) -> Message:
        if message.author_id != backend.bot_user.id and message.content.lstrip().startswith("/"):
            message.flags |= discord.MessageFlags.ephemeral.flag
            message.interaction_metadata = {
                "id": str(message.id),
                "type": 2,
                "user": user_payload(backend.users[message.author_id]),
            }
        return commit(message, broadcast=broadcast)

    backend.commit_message = commit_privately  # type: ignore[method-assign]


async def _announce(sim: Simulator, text: str) -> None:
    backend = sim.env.backend
    backend.create_message(sim.channel("table").id, backend.bot_user.id, text[:2000])
    await _when_free(sim.env.settle)


async def serve(seed: int | None, port: int | None, open_browser: bool) -> None:
    async with stocked_simulator(seed, reads_chat=True) as sim:
        chat: asyncio.Queue[discord.Message] = asyncio.Queue()

        async def on_message(message: discord.Message) -> None:
            if not message.author.bot:
                chat.put_nowait(message)

        keep_typed_commands_private(sim)
        set_the_clock(sim, sim.bot.core.now())
        sim.bot.add_listener(on_message)
        await _announce(sim, _WELCOME)
        viewers = [sim.member(name) for name in (FIRST_PLAYER, "Player2", GM)]
        async with sim.env.preview(
            sim.channel("table"), viewers=viewers, layout="channel", port=port
        ) as page:
            print(f"Open {page.url}\nCtrl+C stops it.", flush=True)
            if open_browser:
                await asyncio.to_thread(webbrowser.open, page.url)

            async def relay() -> None:
                while True:
                    message = await chat.get()
                    await answer_chat(sim, message.author.name, message.content.strip())
                    if message.content.lstrip().startswith("/"):
                        # A real command leaves no chat behind.
                        sim.env.backend.delete_message(message.channel.id, message.id)
                    await _when_free(page.refresh)

            relaying = asyncio.create_task(relay())
            try:
                await page.wait_closed()
            finally:
                relaying.cancel()
                with suppress(asyncio.CancelledError):
                    await relaying
