"""The ``hexhelm`` program. Each subcommand imports what it needs, so that the others start quickly."""

import asyncio
import contextlib
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, NoReturn

import typer

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise typer.Exit(1)


@app.callback(invoke_without_command=True)
def run(context: typer.Context) -> None:
    """Run the bot, set up by DISCORD_TOKEN and DATABASE_URL from the environment or .env."""
    if context.invoked_subcommand is None:
        from bot.config import Config
        from bot.service import CannotStart, serve

        try:
            asyncio.run(serve(Config()))
        except CannotStart as error:
            fail(str(error))


@app.command()
def play(
    commands: Annotated[
        list[str] | None, typer.Argument(help="Lines to run; else a pipe, or a prompt.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Make the dice repeatable.")] = None,
    pictures: Annotated[Path, typer.Option(help="Where to save pictures and files.")] = Path("hexhelm-play"),
    web: Annotated[bool, typer.Option("--web", help="Play in a Discord-like page on this machine.")] = False,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The page's port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Try the bot with no token, on a scratch database."""
    extra, needs = ("web", ("simcord", "av", "linkify_it")) if web else ("play", ("simcord",))
    if not all(map(find_spec, needs)):
        fail(
            f'That needs the "{extra}" extra. In the clone, run: {sys.executable} -m pip install ".[{extra}]"'
        )
    if web:
        from bot.play.web import serve

        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(serve(seed, port, browser))
    else:
        from bot.play import terminal

        raise typer.Exit(0 if terminal.play(commands or [], seed, pictures) else 1)


def main() -> None:
    # A console that lacks a character, such as an emoji, shows a stand-in for it.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    app(prog_name="hexhelm")
