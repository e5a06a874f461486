"""Reading a ship from a pasted stat block."""

import re
from dataclasses import dataclass
from typing import Any

from bot.rules import limits
from bot.rules.errors import Refusal
from bot.rules.ships import CrewQuality, Figures, Size, read_size
from bot.rules.text import STRAIGHT, clean, listed, one_line
from bot.rules.turning import MC
from bot.sheets.values import read_number

#: Twice what a Discord form holds.
LONGEST = 8_000

# The patterns are matched against lower-case text on one line, with "¶" where a line ended.
_GAP = r"[\s¶]*"
_IS = r"(?:\s?\([a-z]{2,3}\))?[\s¶:=]*"
_NUMBER = r"(\d{1,3}(?:[,.']\d{3}| \d{3}(?! ?[a-z]{3}))+|\d{1,9})(?![.,/-]?\d|d\d)"
_SIGNED = r"([+-] ?\d{1,3}|\d{1,3})\b"
_QUALITY = rf"({'|'.join(quality.value for quality in CrewQuality)})\b"
_ABOVE_COLOSSAL = rf"colossal{_GAP}(?:[(,-]{_GAP})?(?:frigate|cruiser|station)"
_SIZE = rf"({_ABOVE_COLOSSAL}|colossal|gargantuan|huge|large|medium|small|tiny)\b"
_SQUARES = rf"{_GAP}(?:squares?|sq\b\.?|hex(?:es)?)?{_GAP}"
_STARSHIP_SCALE = r"(?:starship|space)[\s¶-]+scale"


def _labelled(labels: str, value: str = _NUMBER) -> str:
    wrapped = labels.replace(" ", r"[\s¶]+")
    return rf"(?<![\w-])(?:{wrapped})(?![a-z]){_IS}{value}"


_SAGA = {
    "dex": _labelled("dexterity|dex"),
    "hp": _labelled("hit points|hp"),
    "dr": _labelled("damage reduction|dr"),
    "shields": _labelled("shield rating|shields?|sr"),
    "threshold": _labelled("threshold|dt"),
}
_SPELLJAMMER = {
    "hp": _labelled("hull points|hull|hit points|hp"),
    # "1 per 3 levels" is a rule for working the rating out, not a rating.
    "sr": _labelled("ship'?s? rating|sr", _NUMBER + r"(?! ?(?:per|for|to|or|x|\+)(?![a-z]))"),
    "initiative": _labelled("initiative|init", _SIGNED),
}
_MC = _labelled("(?:maneuver|manoeuvre|maneuverability|manoeuvrability)(?: class)?|mc", r"([a-f])(?![\w'/-])")
_SPELLJAMMER_LABEL = _labelled("hull points|ship'?s? rating|maneuver(?:ability)? class", "")
_CREW = (
    _labelled("crew quality|quality|crew", _QUALITY),
    _labelled("crew", rf"[^;()]{{0,40}}\({_GAP}{_QUALITY}"),
    _labelled("crew", rf"[\d,\s-]{{1,20}}{_QUALITY}"),
    rf"\b{_QUALITY}[\s¶]+crew\b",
)
_SPEEDS = (
    rf"(?<![\d,.x])(\d{{1,3}}){_SQUARES}[(\[]?{_GAP}(?:(?:at|in){_GAP})?{_STARSHIP_SCALE}"
    # Where a number follows, the words are its label, and the one before them is at character scale.
    rf"(?!\)?{_GAP}:|{_GAP}(?:fly|\d)|\) ?\d+ ?sq)",
    rf"(?:{_STARSHIP_SCALE}\)?(?:{_GAP}speed)?|starship speed|speed ?\((?:s|starship)\))"
    rf"{_IS}(?:fly{_GAP})?(\d{{1,3}})(?![.,]?\d| ?km)",
)
_MAX_SPEED = _labelled(r"max(?:imum|\.)?[\s_]?speed", r"(\d)(?![.,]?\d| ?km|[^;¶]{0,12}character)")
# "Fighting Space 12x12 or 1 square (starship scale)" has the form of a speed.
_FIGHTING_SPACE = rf"fighting[\s¶]+space(?:(?!speed|fly)[^;]){{0,90}}?{_STARSHIP_SCALE}"
_LEVEL = r"[\s,-]{0,4}\(?\b(?:CL|challenge level)[\s:]*\d+\)?"
_STAT_LINE = (
    r"(?:init(?:iative)?|senses|defenses?|ref(?:lex)?|speed|str(?:ength)?|crew|tonnage|pilot)\b[\s:]*[+\d-]"
    r"|(?:abilities|skills|offense|defenses?)\b(?:$|.*\d)|speed\W+fly|(?:built by|size|crew quality)\s*:"
    rf"|{_SIZE}[^¶]*\b(?:starfighter|transport|ship|station|vehicle|speeder)\b(?!.*\bcl\b)|{_SIZE}\)?$"
)


@dataclass(frozen=True, slots=True)
class StatBlock:
    name: str | None
    figures: Figures
    #: The printed Pilot total, which has size, Dex and crew in it.
    pilot_total: int | None
    spelljammer: bool
    notes: tuple[str, ...]


def read_stat_block(text: str) -> StatBlock:
    """What is not found is None; text with no figure at all is refused."""
    if len(text) > LONGEST:
        raise Refusal(f"A stat block may have {LONGEST:,} characters; that one has {len(text):,}.")
    lines = [line for line in map(_unmarked, text.splitlines()) if re.search(r"\w", line)]
    title, lines = _split_title(lines)
    reader = _Reader(_flattened(lines))
    spelljammer = reader.is_spelljammer()
    figures = reader.spelljammer() if spelljammer else reader.saga()
    if figures == Figures():
        raise Refusal(
            "There are no ship's figures in that text. Paste a whole stat block: a Saga ship's has its size, "
            "Dex and speed, and a spelljammer's its Maneuver Class."
        )
    if len(reader.repeated) > 1:
        raise Refusal(
            f"That text gives {listed(reader.repeated)} twice, so it seems to hold several ships. "
            "Paste one at a time."
        )
    totals = reader.all(_labelled("skills", "(?s:.*?)" + _labelled("pilot", _SIGNED)))
    totals = totals or reader.all(_labelled("pilot", r"([+-] ?\d{1,3})\b"))
    total = read_number(totals[0]) if totals and not spelljammer else None
    name = reader.name(title)
    return StatBlock(name, figures, total, spelljammer, tuple(reader.notes))


def _unmarked(line: str) -> str:
    """Without markdown's or a wiki's emphasis, links, headings, bullets and table bars."""
    # A long run of one sign is a ruled line or dot leaders, and would only slow the patterns down.
    line = re.sub(r"([\W_])\1{3,}", " ", one_line(line.replace("¶", " ")))
    line = re.sub(r"\[([^\[\]]*)\]\(http[^\s)]*\)", r"\1", line)
    line = re.sub(r"^```\w*$|[*`\u00ad]|''+|\[\[|\]\]|\[edit[^\]]{0,20}\]|(?<!\w)_+|_+(?!\w)", "", line)
    return one_line(re.sub(r"^(?:[>•]|[#=-]+\s|==+|\s)+|==+$", "", line.replace("|", " ")))


def _flattened(lines: list[str]) -> str:
    return "¶" + " ¶".join(lines).translate(STRAIGHT).lower()


def _split_title(lines: list[str]) -> tuple[str | None, list[str]]:
    """The name, and the other lines: a ship called Huge Mistake or SR 71 has neither figure."""
    for index, line in enumerate(lines):
        if named := re.fullmatch(r"(?:ship |ship's )?name\s*:\s*([^;]+);?(.*)", line, re.IGNORECASE):
            return re.sub(_LEVEL, "", named[1], flags=re.I), [*lines[:index], named[2], *lines[index + 1 :]]
    for index, line in enumerate(lines):
        level = re.search(_LEVEL, line, re.IGNORECASE)
        if level and level.start() and not _has_figures(line[: level.start()], whole=False):
            return line[: level.start()], [*lines[:index], line[level.end() :], *lines[index + 1 :]]
    if not lines or _has_figures(lines[0], whole=True) or re.match(_LEVEL, lines[0], re.IGNORECASE):
        return None, lines
    return lines[0], lines[1:]


def _has_figures(line: str, whole: bool) -> bool:
    """Before a challenge level stands a name unless it has the punctuation of a line of figures."""
    text = line.translate(STRAIGHT).lower()
    labelled = any(re.search(p, text) for p in (*_SAGA.values(), *_SPELLJAMMER.values(), _MC))
    if whole:
        return labelled or re.match(f"{_STAT_LINE}|{_SPELLJAMMER_LABEL}", text) is not None
    return labelled and re.search("[;:]", text) is not None


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.notes: list[str] = []
        #: The figures that the text gives twice, differently.
        self.repeated: list[str] = []

    def all(self, pattern: str) -> list[str]:
        return re.findall(pattern, self.text)

    def is_spelljammer(self) -> bool:
        return bool(self.all(_MC) or self.all(_SPELLJAMMER_LABEL)) and not self.all(_SAGA["dex"])

    def name(self, title: str | None) -> str | None:
        if title is None:
            return None
        try:
            return clean(re.sub(r"\s+(?:statistics|stats|stat block)\s*$", "", title, flags=re.IGNORECASE))
        except Refusal as refusal:
            self.notes.append(str(refusal))
            return None

    def spelljammer(self) -> Figures:
        classes = [letter.upper() for letter in self.all(_MC)]
        numbers = self._numbers(_SPELLJAMMER)
        if numbers["sr"] is None and self.all(_labelled("ship'?s? rating", "")):
            self.notes.append("The block gives no number for Ship's Rating, which depends on the helm.")
        return Figures(mc=MC(mc) if (mc := self._one("mc", classes)) else None, **numbers)

    def saga(self) -> Figures:
        numbers = self._numbers(_SAGA)
        if numbers["dex"] is None and self.all(_labelled("dexterity|dex", r"[+-]")):
            self.notes.append("The block gives no Dex score, only a dash or a modifier.")
        quality = next((found for pattern in _CREW if (found := self.all(pattern))), [])
        crew = self._one("crew_quality", quality)
        return Figures(
            size=self._size(),
            max_speed=self._speed(),
            crew_quality=CrewQuality(crew) if crew else None,
            **numbers,
        )

    def _size(self) -> Size | None:
        kind = r"[^;:]{0,30}?\b(?:starfighter|transport|capital ship|station|vehicle)\b"
        sizes = (
            self.all(_labelled("size", _SIZE))
            or self.all(rf"(?<!as )(?<!as ¶)\b{_SIZE}(?={kind})")
            # Small, medium and large also open the lines that describe weapons and cargo.
            or self.all(rf"(?:^|(?<!as ))¶ ?(?!small|medium|large ?[a-z]){_SIZE}")
        )
        return read_size(sizes[0]) if sizes else None

    def _speed(self) -> int | None:
        text = re.sub(_FIGHTING_SPACE, ";", self.text)
        found = next((found for p in (*_SPEEDS, _MAX_SPEED) if (found := re.findall(p, text))), [])
        if not found and self.all(_labelled("speed", "")):
            self.notes.append("The block marks no speed as starship scale.")
        return self._number("max_speed", found)

    def _numbers(self, patterns: dict[str, str]) -> dict[str, Any]:
        return {figure: self._number(figure, self.all(pattern)) for figure, pattern in patterns.items()}

    def _number(self, figure: str, found: list[str]) -> int | None:
        try:
            value = self._one(figure, [str(read_number(text)) for text in found])
            number = None if value is None else int(value)
            limits.check_figures(**{figure: number})
        except Refusal as refusal:
            self.notes.append(f"Left out: {refusal}")
            return None
        return number

    def _one(self, figure: str, found: list[str]) -> str | None:
        values = list(dict.fromkeys(found))
        if len(values) > 1:
            self.repeated.append(figure)
            self.notes.append(f"The block gives {figure} as {listed(values)}; the first is used.")
        return values[0] if values else None
