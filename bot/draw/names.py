"""Ships' name plates: as much about each ship as there is room for."""

from collections.abc import Sequence

from bot.draw.canvas import Item, Label, Line, Pixel
from bot.draw.lettering import shorten, writable
from bot.draw.palette import Ink, livery
from bot.draw.plates import Cell, Plate
from bot.draw.scene import Piece, Scene, Status
from bot.draw.space import Space, area, around, square
from bot.draw.sprites import ahead
from bot.draw.tokens import Token
from bot.rules.ships import penalty
from bot.rules.text import signed

NAME_SIZE = 22
SPEED_SIGN = "»"
_TAG_SIZE = 18
_NAME_ROOM = 190
#: With more tokens than this in view, names would bury the map, and only the first few get one.
_CROWD, _NAMED_IN_A_CROWD = 20, 2


def short_name(piece: Piece) -> str:
    return shorten(writable(piece.name, piece.tag), NAME_SIZE, _NAME_ROOM)


def _plates(scene: Scene, piece: Piece, numbered: bool) -> list[Plate]:
    """From the fullest to the barest."""
    ink, mark = livery(scene.teams, piece.team)
    pen = Ink.WHITE if piece.status is Status.FLYING else Ink.GREY
    team, name, tag = (
        Cell(mark, ink, True),
        *(Cell(t, pen, piece.active) for t in (short_name(piece), piece.tag)),
    )
    speed, harm, state = [], [], []
    if piece.status is not Status.FLYING:
        state = [Cell(piece.status.value, Ink.RED, bold=False)]
    else:
        if piece.speed is not None:
            speed = [Cell(f"{SPEED_SIGN}{piece.speed}", ink)]
        if piece.condition:
            harm = [Cell(signed(penalty(piece.condition)), Ink.RED, True)]
    plates = [
        Plate((team, name, *speed, *harm, *state), NAME_SIZE, ink),
        Plate((team, tag, *speed, *harm), _TAG_SIZE, ink),
        Plate((team, tag), _TAG_SIZE, ink),
    ]
    if not numbered:
        where = Cell(piece.pose.hex.number, Ink.GREY, bold=False)
        plates.insert(0, plates[0]._replace(cells=(*plates[0].cells, where)))
    return plates


def body(token: Token) -> int:
    """The area that a token takes."""
    return square(token.centre, round(token.radius * 0.85))


def _astern(token: Token, width: int, height: int) -> list[Pixel]:
    """Corners on the token's own stern, which leave its nose in view."""
    facing = 60 * token.piece.pose.facing
    x, y = ahead(-token.radius * 0.62, facing, token.centre)
    down = 1 if y > token.centre[1] else -1
    y = token.centre[1] + down * max(token.radius * 0.62, height * 0.7)
    lefts = (token.centre[0], x)
    return [(round(left - width / 2), round(y + down * out - height / 2)) for out in (0, 5) for left in lefts]


def _leader(token: Token, label: Label, ink: Ink) -> Line:
    (x, y), (left, top) = token.centre, label.corner
    end = (
        max(left + 6, min(x, left + label.plate.width - 6)),
        max(top + 6, min(y, top + label.plate.height - 6)),
    )
    return Line([token.centre, end], ink, 2, 0.8)


def name_plates(
    scene: Scene, tokens: Sequence[Token], space: Space, numbered: bool
) -> tuple[list[Item], list[Item]]:
    """The lines that go under the tokens, and the plates that go over them.

    Every ship first gets a bare tag, so that no long name takes another ship's only place. Each then
    trades its tag for the fullest plate that fits.
    """
    crowd = len(tokens) > _CROWD
    bodies = noses = 0
    for token in tokens:
        x, y = ahead(token.radius * 0.55, 60 * token.piece.pose.facing, token.centre)
        bodies |= body(token)
        noses |= square((round(x), round(y)), token.radius // 4)
    sterns = bodies & ~noses & ~space.taken
    space.taken |= bodies

    choices = [_plates(scene, token.piece, numbered) for token in tokens]
    labels: dict[int, Label] = {}
    covered = 0

    def place(index: int, plates: Sequence[Plate], astern: bool, further: int = 0) -> bool:
        nonlocal covered
        token, old = tokens[index], labels.get(index)
        own = area(*old.corner, old.plate.width, old.plate.height) if old else 0
        for plate in plates:
            size = plate.width, plate.height
            if astern:
                corner = space.find(_astern(token, *size), *size, sterns & ~covered | own & ~noses)
            else:
                corners = around(token.centre, round(token.radius * 0.85) + further, *size)
                corner = space.find(corners, *size, own & ~bodies)
            if corner:
                box = area(*corner, *size)
                covered = covered & ~own | box
                space.taken = space.taken & ~own | bodies | box
                labels[index] = Label(plate, corner)
                return True
        return False

    for index, plates in enumerate(choices):
        roomy = tokens[index].radius >= 22
        tag = plates[-1:]
        ways = [(True, 0)] * (crowd and roomy) + [(False, 0)] + [(True, 0)] * roomy + [(False, 24)]
        any(place(index, tag, astern, further) for astern, further in ways)
    for index, plates in enumerate(choices):
        *full, brief, _ = plates
        named = not crowd or index < _NAMED_IN_A_CROWD
        if not (named and (place(index, full, False) or place(index, full, False, 26))):
            place(index, [brief], False)
    leaders: list[Item] = [
        _leader(tokens[index], label, label.plate.border or Ink.GREY) for index, label in labels.items()
    ]
    return leaders, list(labels.values())
