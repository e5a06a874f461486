"""Reading a typed command line into the options that Discord's own box would send."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType as Kind
from discord import app_commands

from bot.rules.text import listed, near_misses, read_integer

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
Finder = Callable[[str], object]


class Mistyped(Exception):
    """Discord itself would not have let this be sent."""


def commands_of(tree: app_commands.CommandTree[Any]) -> dict[str, app_commands.Command[Any, ..., Any]]:
    return {
        each.qualified_name: each for each in tree.walk_commands() if isinstance(each, app_commands.Command)
    }


def read_line(
    line: str, tree: app_commands.CommandTree[Any], member: Finder, role: Finder
) -> tuple[str, dict[str, Any]]:
    """Text with no option's name before it goes to the first option."""
    commands = commands_of(tree)
    typed = line.strip().removeprefix("/")
    name = next((name for name in commands if re.match(rf"{name}(\s|$)", typed, re.IGNORECASE)), None)
    if name is None:
        words = typed.lower().split() or [""]
        near = [each for each in commands if each.startswith(words[0])] or near_misses(
            words[0], list(commands)
        )
        advice = f"Try {listed((f'/{each}' for each in near), 'or', 12)}." if near else "Try /help."
        raise Mistyped(f"There is no command /{' '.join(words[:2])}. {advice}")
    options = {option.name: option for option in commands[name].parameters}
    loose, *pairs = re.split(rf"\s({'|'.join(options) or '$^'}):", typed[len(name) :], flags=re.IGNORECASE)
    texts = {}
    for key, text in zip(map(str.lower, pairs[::2]), pairs[1::2], strict=True):
        if options[key].type in (Kind.integer, Kind.boolean):
            text, _, rest = text.strip().partition(" ")
            loose += f" {rest}"
        texts[key] = text.strip()
    if loose.strip():
        if not options:
            raise Mistyped(f"/{name} takes no options.")
        first = next(iter(options))
        texts[first] = f"{texts.get(first, '')} {loose.strip()}".strip()
    readers = {
        Kind.integer: _integer,
        Kind.boolean: _boolean,
        Kind.user: member,
        Kind.role: role,
        Kind.attachment: _file,
    }
    return name, {key: readers.get(options[key].type, _text)(text) for key, text in texts.items()}


def _text(text: str) -> object:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def _integer(text: str) -> object:
    if (number := read_integer(text)) is None:
        raise Mistyped(f"“{text}” is not a whole number.")
    return number


def _boolean(text: str) -> object:
    if text.lower() not in _TRUTH:
        raise Mistyped(f"“{text}” is neither True nor False.")
    return _TRUTH[text.lower()]


def _file(text: str) -> object:
    path = Path(text.strip('"')).expanduser()
    try:
        return path.name, path.read_bytes()
    except OSError as error:
        raise Mistyped(f"Cannot read {path}: {error.strerror}.") from None
