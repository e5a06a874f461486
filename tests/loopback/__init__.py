"""A stand-in for Discord on 127.0.0.1, for the real process and the real discord.py client.

    async with Loopback(folder) as discord:
        bot = await discord.launch()
        reply = await discord.member(ANA).say("/roll 1d20")
        again = await discord.member(ANA).press(reply.last, "Roll again")

It is written from Discord's documentation, and knows only what this bot asks of Discord.
"""

from tests.loopback.exchange import Exchange, Fault, File, Post
from tests.loopback.member import Member, Role, Upload, User
from tests.loopback.payloads import TOKEN, server_id
from tests.loopback.process import Process
from tests.loopback.server import Loopback

__all__ = [
    "TOKEN",
    "Exchange",
    "Fault",
    "File",
    "Loopback",
    "Member",
    "Post",
    "Process",
    "Role",
    "Upload",
    "User",
    "server_id",
]
