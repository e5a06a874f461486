"""/battle, in four parts. Each is a cog that answers its own buttons."""

from cogs.battle.arranging import Arranging
from cogs.battle.fighting import Fighting
from cogs.battle.group import BATTLE
from cogs.battle.reporting import Reporting
from cogs.battle.stopping import Stopping


class Battles(Arranging, Fighting, Reporting, Stopping):
    """It runs the subcommands of every part, since discord.py binds a whole group to one cog."""

    battle = BATTLE


BATTLE_COGS = (Battles, Arranging, Fighting, Reporting, Stopping)
