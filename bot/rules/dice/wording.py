"""A roll's working as Discord markdown."""

from collections.abc import Sequence

from bot.rules.dice.results import Die, Member, Note, Piece, Pool, Roll
from bot.rules.text import clip, escape

_NATURALS = {20: "**20**⭐", 1: "**1**💀"}
_FATE = {-1: "−", 0: "0", 1: "+"}
#: How much of a note or of a pool's notation is kept when room is short.
_BRIEF = 24
#: A die takes at least a digit, a comma and a space.
_NARROWEST_DIE = 3


def word(roll: Roll, room: int) -> str:
    """The working, without total or comment, in at most ``room`` characters.

    When it does not fit, long notes are clipped, then each pool shows fewer dice, and last of all
    the final terms go.
    """
    most = room // _NARROWEST_DIE + 1
    text = _Writer(most, brief=False).write(roll.working, room)
    if len(text) <= room:
        return text

    writer = _Writer(0, brief=True)
    best = writer.write(roll.working, room)
    if len(best) > room:
        return writer.cut(roll.working, room)
    low, high = 0, min(most, writer.largest_pool)
    while low < high:
        writer.most = (low + high + 1) // 2
        text = writer.write(roll.working, room)
        if len(text) <= room:
            best, low = text, writer.most
        else:
            high = writer.most - 1
    return best


class _Writer:
    __slots__ = ("brief", "largest_pool", "most")

    def __init__(self, most: int, *, brief: bool) -> None:
        self.most = most
        self.brief = brief
        self.largest_pool = 0

    def write(self, working: Sequence[Piece], room: int, struck: bool = False) -> str:
        """Stops as soon as the text is longer than ``room``."""
        text = ""
        for piece in working:
            text += piece if isinstance(piece, str) else self.piece(piece, room - len(text), struck)
            if len(text) > room:
                break
        return text

    def cut(self, working: Sequence[Piece], room: int) -> str:
        """As many whole pieces as fit, so that no markdown is left open."""
        text = ""
        for piece in working:
            left = room - len(text) - 1
            more = piece if isinstance(piece, str) else self.piece(piece, left, struck=False)
            if len(more) > left:
                if isinstance(piece, Member) and piece.kept:
                    return text + self.cut(piece.working, left + 1)
                break
            text += more
        return text + "…" if room > 0 else ""

    def piece(self, piece: Pool | Member | Note, room: int, struck: bool) -> str:
        if isinstance(piece, Pool):
            return self.pool(piece, struck)
        if isinstance(piece, Note):
            return f" [{escape(clip(piece.text, _BRIEF) if self.brief else piece.text)}]"
        # Discord cannot nest strikes: an inner pair would end the outer one.
        if piece.kept or struck:
            return self.write(piece.working, room, struck)
        return f"~~{self.write(piece.working, room, struck=True)}~~"

    def pool(self, pool: Pool, struck: bool) -> str:
        dice, notation = pool.dice, pool.notation
        if self.brief:
            self.largest_pool = max(self.largest_pool, len(dice))
            notation = clip(notation, _BRIEF)
        shown = [_die(die, pool.kind, struck) for die in dice[: self.most]]
        if len(dice) > self.most:
            shown.append(f"… {len(dice) - self.most} more" if shown else "…")
        return f"{notation} ({', '.join(shown)})"


def _die(die: Die, kind: str, struck: bool) -> str:
    if kind == "F":
        text = _FATE[die.face]
    elif kind == "20" and die.face in _NATURALS and die.kept and not struck:
        text = _NATURALS[die.face]
    else:
        text = str(die.face)
    if die.value != die.face:
        text += f"→{die.value}"
    if die.exploded:
        text += "!"
    if die.success:
        text += "✓"
    return text if die.kept or struck else f"~~{text}~~"
