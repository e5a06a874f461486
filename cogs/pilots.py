"""/pilot."""

import discord
from discord import app_commands

from bot.core.kernel.caller import Caller
from bot.core.roster import pilots
from bot.rules import limits
from cogs.ui import options as o
from cogs.ui.base import BaseCog, pressed, slash
from cogs.ui.controls import Control, confirm, page_note, pager
from cogs.ui.posts import discreetly
from cogs.ui.reply import Reply
from cogs.ui.words.cards import pilot_line
from cogs.ui.words.checks import bold

_WHICH = "Which pilot; your usual one if left out"
_HIDDEN = "Keep the pilot from everyone but their owner and the GMs"


class Pilots(BaseCog):
    pilot = app_commands.Group(name="pilot", description="This server's pilots")

    @slash(
        "Add a character: a pilot, or a gunner or other crew",
        pilot,
        private=True,
        name="The character's name",
        hidden=_HIDDEN,
    )
    async def add(
        self,
        caller: Caller,
        name: str,
        skill: int,
        trained: bool,
        initiative: int | None = None,
        owner: discord.User | None = None,
        hidden: bool = False,
        attack: int | None = None,
        level: int | None = None,
        mechanics: int | None = None,
        vehicular_combat: bool | None = None,
    ) -> Reply:
        combat = attack, level, mechanics, vehicular_combat
        wanted = pilots.PilotEdit(
            name, owner.id if owner else None, skill, trained, initiative, None, hidden, *combat
        )
        added = await self.core.write(caller, pilots.add, wanted)
        return Reply(f"Added {pilot_line(added)}", private=True)

    @slash(
        "Change a pilot",
        pilot,
        private=True,
        pilot=_WHICH,
        name="A new name",
        hidden=_HIDDEN,
        condition="The pilot's own condition step: 0 is normal",
    )
    async def edit(
        self,
        caller: Caller,
        pilot: o.OwnPilot | None = None,
        name: str | None = None,
        skill: int | None = None,
        trained: bool | None = None,
        initiative: int | None = None,
        owner: discord.User | None = None,
        condition: int | None = None,
        hidden: bool | None = None,
        attack: int | None = None,
        level: int | None = None,
        mechanics: int | None = None,
        vehicular_combat: bool | None = None,
    ) -> Reply:
        combat = attack, level, mechanics, vehicular_combat
        wanted = pilots.PilotEdit(
            name, owner.id if owner else None, skill, trained, initiative, condition, hidden, *combat
        )
        edited, outcome = await self.core.write(caller, pilots.edit, pilot, wanted)
        return discreetly(outcome) if outcome.battle else Reply(f"Saved {pilot_line(edited)}", private=True)

    @slash("Show a pilot", pilot, pilot=_WHICH)
    async def show(self, caller: Caller, pilot: o.AnyPilot | None = None) -> Reply:
        found = await self.core.read(caller, pilots.show, pilot)
        return Reply(pilot_line(found), private=found.hidden)

    @slash("Choose your usual pilot in this channel", pilot, private=True, pilot="Which pilot")
    async def use(self, caller: Caller, pilot: o.OwnPilot) -> Reply:
        chosen = await self.core.write(caller, pilots.use, pilot)
        limit = " A hidden pilot flies a visible ship only when named or assigned." if chosen.hidden else ""
        return Reply(f"{bold(chosen.name)} is now your pilot in this channel.{limit}", private=True)

    @slash("Remove a pilot; it asks first", pilot, private=True, pilot=_WHICH)
    async def remove(self, caller: Caller, pilot: o.OwnPilot | None = None) -> Reply:
        found = await self.core.read(caller, pilots.removable, pilot)
        buttons = confirm("Remove", Control.PILOT_REMOVE.id(found.id))
        return Reply(f"Remove this pilot for good?\n{pilot_line(found)}", True, [buttons])

    @pressed(Control.PILOT_REMOVE)
    async def remove_confirmed(self, caller: Caller, pilot: int) -> Reply:
        removed = await self.core.write(caller, pilots.remove, pilot)
        return Reply(f"Removed {bold(removed.name)}.", private=True, replaces=True)

    @slash("List the pilots", pilot, call="list", private=True, pilot="The same as search")
    async def list_pilots(self, caller: Caller, search: str = "", pilot: o.AnyPilot = "") -> Reply:
        return await self.page(caller, 0, (search or pilot)[: limits.NAME])

    @pressed(Control.PILOTS)
    async def page(self, caller: Caller, number: int, search: str) -> Reply:
        page = await self.core.read(caller, pilots.listing, search, number)
        lines = list(map(pilot_line, page.items)) or [
            "None match." if search else "None yet. `/pilot add` makes one."
        ]
        buttons = pager(Control.PILOTS, number, page.has_more, search)
        return Reply("\n".join((f"**Pilots**{page_note(page)}", *lines)), True, [buttons], replaces=True)
