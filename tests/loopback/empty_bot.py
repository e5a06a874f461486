"""The least that discord.py can do, as a floor for timings: /ping answers "pong", and so does its option."""

import os

import discord
from discord import app_commands

client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
tree = app_commands.CommandTree(client)


async def suggest(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name="pong", value="pong")]


@tree.command()
@app_commands.autocomplete(text=suggest)
async def ping(interaction: discord.Interaction, text: str = "") -> None:
    await interaction.response.send_message("pong")


client.run(os.environ["DISCORD_TOKEN"])
