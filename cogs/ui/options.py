"""Options that autocomplete. Each also takes whatever a person types, and its own labels."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Annotated, Any, TypeVar, cast

import discord
from discord import app_commands

from bot.core import suggesting
from bot.core.context import Caller, Core, Tx
from bot.core.deploying import TEMPLATE_LABEL
from bot.core.seat import Asked
from bot.rules import hexes, limits, ships, turning
from bot.rules.errors import Refusal
from bot.rules.text import clip, fold, pick, signed
from bot.store.records import Ship
from cogs.ui.family import Host
from cogs.ui.responder import caller_of
from cogs.ui.words import cards
from cogs.ui.words.checks import odds_words
from cogs.ui.words.guide import HELP, RULES

T = TypeVar("T")
#: A label and the value that it sends.
Suggestion = tuple[str, str]
Suggest = Callable[[Core, Caller, str, app_commands.Namespace], Awaitable[Iterable[Suggestion]]]


def read(reader: Callable[[str], T], text: str | None) -> T | None:
    return None if text is None else reader(text)


def one_of(text: str, words: Iterable[str], what: str) -> str:
    known = list(words)
    return pick(text.partition(" · ")[0], known, str, what, f"Use {' or '.join(known)}.")


def _option(suggest: Suggest) -> app_commands.Transformer:
    class Option(app_commands.Transformer):
        async def transform(self, interaction: discord.Interaction, value: str, /) -> str:
            return value

        async def autocomplete(self, interaction: discord.Interaction, value: Any, /) -> Any:
            core = cast("Host", interaction.client).core
            try:
                found = await suggest(
                    core, caller_of(interaction), str(value)[: limits.DICE_TEXT], interaction.namespace
                )
            except Refusal:
                return []
            choices = (app_commands.Choice(name=clip(label, 100), value=sent) for label, sent in found)
            return [choice for choice in choices if len(choice.value) <= 100][: suggesting.MOST]

    return Option()


def _fixed(labels: Callable[[], Iterable[str]]) -> app_commands.Transformer:
    async def suggest(core: Core, caller: Caller, typed: str, others: object) -> list[Suggestion]:
        return _among(labels(), typed)

    return _option(suggest)


def _among(labels: Iterable[str], typed: str) -> list[Suggestion]:
    values = {label: label.partition(" · ")[0] for label in labels}
    return [(label, value) for label, value in values.items() if fold(typed) in fold(value)]


def _named(ship: Ship) -> Suggestion:
    # Hidden ships on the map are offered to everyone, so the label holds no figure.
    where = ship.token.pose.hex.number if ship.token else cards.kind_words(ship.sheet)
    return f"{ship.name} · {where}", ship.name


def _ships(find: Callable[[Tx, str], list[Ship]], *extra: str) -> app_commands.Transformer:
    async def suggest(core: Core, caller: Caller, typed: str, others: object) -> list[Suggestion]:
        return [*_among(extra, typed), *map(_named, await core.read(caller, find, typed))]

    return _option(suggest)


def _pilots(own_only: bool) -> app_commands.Transformer:
    async def suggest(core: Core, caller: Caller, typed: str, others: object) -> list[Suggestion]:
        found = await core.read(caller, suggesting.pilots, typed, own_only)
        return [(f"{pilot.name} · Pilot {signed(pilot.skill)}", pilot.name) for pilot in found]

    return _option(suggest)


async def _codes(core: Core, caller: Caller, typed: str, others: app_commands.Namespace) -> list[Suggestion]:
    asked = Asked(others.pilot, others.mod, bool(others.aid), None, others.net, others.trained)
    found = await core.read(caller, suggesting.maneuvers, typed, others.ship, asked)
    return [(f"{m.code} · {m.words} · {odds_words(m.dc, odds)}", m.code) for m, odds in found]


async def _entrants(core: Core, caller: Caller, typed: str, others: object) -> list[Suggestion]:
    roster, may_add_npcs = await core.read(caller, suggesting.ships_to_add, typed)
    labels = [
        name + TEMPLATE_LABEL for name in ships.templates() if may_add_npcs and fold(typed) in fold(name)
    ]
    return [*map(_named, roster[: suggesting.MOST - len(labels)]), *((label, label) for label in labels)]


async def _teams(core: Core, caller: Caller, typed: str, others: object) -> list[Suggestion]:
    teams = await core.read(caller, suggesting.teams)
    return [
        (team, team) for team in dict.fromkeys((*teams, "Players", "Enemies")) if fold(typed) in fold(team)
    ]


async def _macros(core: Core, caller: Caller, typed: str, others: object) -> list[Suggestion]:
    found = await core.read(caller, suggesting.macros, typed)
    # What was typed comes first, or Enter would send a macro in its place.
    itself = [(typed, typed)] if typed.strip() and found and typed not in found else []
    return [*itself, *((f"{text} · {dice}", text) for text, dice in found.items())]


AnyShip = Annotated[str, _ships(suggesting.ships_to_see)]
OwnShip = Annotated[str, _ships(suggesting.ships_to_fly)]
MapShip = Annotated[str, _ships(suggesting.ships_on_map)]
Focus = Annotated[str, _ships(suggesting.ships_on_map, "all")]
Entrant = Annotated[str, _option(_entrants)]
AnyPilot = Annotated[str, _pilots(own_only=False)]
OwnPilot = Annotated[str, _pilots(own_only=True)]
Code = Annotated[str, _option(_codes)]
Team = Annotated[str, _option(_teams)]
DiceText = Annotated[str, _option(_macros)]
SideName = Annotated[str, _fixed(lambda: ("left", "right"))]
FacingName = Annotated[str, _fixed(lambda: hexes.Facing.__members__)]
Class = Annotated[str, _fixed(lambda: (mc.value for mc in turning.MC))]
Template = Annotated[str, _fixed(ships.templates)]
SizeName = Annotated[str, _fixed(lambda: (size.value for size in ships.Size))]
Quality = Annotated[str, _fixed(lambda: (quality.value for quality in ships.CrewQuality))]
Order = Annotated[
    str, _fixed(lambda: ("initiative · one ship at a time", "free · any order, for play by post"))
]
TerrainName = Annotated[str, _fixed(lambda: ("asteroids", "planet", "nebula", "marker", "clear"))]
PartName = Annotated[str, _fixed(lambda: ("hull", "shields"))]
Scope = Annotated[str, _fixed(lambda: ("me · your own data here", "server · everything in this server"))]
HelpTopic = Annotated[str, _fixed(lambda: HELP)]
RuleTopic = Annotated[str, _fixed(lambda: RULES)]
