"""/battle, in four parts."""

from cogs.battle.arranging import Arranging
from cogs.battle.fighting import Fighting
from cogs.battle.group import BATTLE
from cogs.battle.reporting import Reporting
from cogs.battle.stopping import Stopping


class Battles(Arranging, Fighting, Reporting, Stopping):
    """The parts are one cog, since discord.py binds a whole group to one cog."""

    battle = BATTLE
