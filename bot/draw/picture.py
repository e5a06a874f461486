"""A finished picture, ready to attach to a message."""

from dataclasses import dataclass

from bot.draw.lettering import font

#: The most that Discord takes as a picture's description.
ALT_LENGTH = 1024


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    data: bytes
    alt: str


def check_font() -> None:
    """Raise OSError if the bundled font cannot be loaded."""
    for bold in (False, True):
        font(12, bold)
