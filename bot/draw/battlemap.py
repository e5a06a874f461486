"""The battle map: a title, one or two panels of hexes, and a key."""

from collections.abc import Sequence

from bot.draw.camera import Zoom
from bot.draw.canvas import Canvas, Label
from bot.draw.framing import HEIGHT, WIDTH, Panel, focused, frame
from bot.draw.grid import add_numbers, grid, number_lift
from bot.draw.ground import ground
from bot.draw.layout import lay_out
from bot.draw.lettering import shorten, writable
from bot.draw.names import SPEED_SIGN
from bot.draw.palette import Ink, livery
from bot.draw.paths import CERTAIN
from bot.draw.picture import ALT_LENGTH, Picture
from bot.draw.plates import Cell, Plate
from bot.draw.scene import Piece, Scene, Status
from bot.rules.text import counted

TOP = 44
SIZE = (WIDTH, 750)
_KEY_SIZE = 22


def battle_map(scene: Scene) -> Picture:
    return paint(scene, frame(scene)).picture("map", _describe(scene))


def paint(scene: Scene, panels: Sequence[Panel]) -> Canvas:
    canvas = Canvas.blank(*SIZE)
    canvas.pen.rectangle((0, TOP - 2, WIDTH, TOP + HEIGHT + 1), Ink.GREY.shade(0.55))
    covered = {thing.pose.hex for things in (scene.pieces, scene.marks) for thing in things}
    for camera, (left, top) in panels:
        hexes = grid(camera)
        add_numbers(hexes, camera, covered)
        panel = Canvas(ground(hexes, camera, scene.reach, scene.terrain))
        panel.draw(*lay_out(scene, camera))
        canvas.image.paste(panel.image, (left, TOP + top))
    canvas.draw(*captions(scene, panels[0].camera.zoom))
    return canvas


def captions(scene: Scene, zoom: Zoom) -> list[Label]:
    """The title above the map; below it the teams and, room allowing, what the signs mean."""
    title = shorten(writable(scene.title), 28, WIDTH - 32)
    labels = [Label(Plate((Cell(title),), 28), (8, 4))]
    left, right, top = 12, WIDTH - 8, TOP + HEIGHT + 7
    teams = sorted({piece.team for piece in scene.pieces if piece.team < len(scene.teams)})
    size = _KEY_SIZE if len(teams) <= 5 else 18
    for place, team in enumerate(teams):
        ink, mark = livery(scene.teams, team)
        room = min(240, (right - left) // (len(teams) - place) - 2 * size)
        name = shorten(writable(scene.teams[team], f"Team {team + 1}"), size, room)
        labels.append(Label(Plate((Cell(mark, ink, True), Cell(name, ink)), size), (left, top)))
        left += labels[-1].plate.width + size // 3
    for sign, meaning in _signs(scene, zoom):
        plate = Plate((sign, Cell(meaning, Ink.GREY, bold=False)), _KEY_SIZE)
        if right - plate.width > left:
            labels.append(Label(plate, (right - plate.width, top)))
            right -= plate.width + 10
    return labels


def _signs(scene: Scene, zoom: Zoom) -> list[tuple[Cell, str]]:
    chances = [mark.chance for mark in scene.marks if not mark.label]
    flying = [piece for piece in scene.pieces if piece.status is Status.FLYING]
    trails = [piece.trail for piece in focused(scene)[:1] if not scene.planning]
    signs = (
        (number_lift(zoom), Cell("•", Ink.GREY), f"every {zoom.every:,} hexes"),
        (scene.fallbacks, Cell("╍╍", Ink.RED), "if it fails"),
        (any(chance < 100 for chance in chances), Cell("%", Ink.YELLOW, True), "chance"),
        (100 in chances, Cell(CERTAIN, Ink.GREEN, True), "sure"),
        (scene.reach, Cell("⬢", Ink.GREEN), "in reach"),
        (any(trail and trail.intended is not None for trail in trails), Cell("╍╍", Ink.GREY), "intended"),
        (any(piece.active for piece in scene.pieces), Cell("⬡"), "to move"),
        (any(piece.speed is not None for piece in flying), Cell(SPEED_SIGN), "speed"),
        (any(piece.condition for piece in flying), Cell("−", Ink.RED, True), "condition"),
    )
    return [(sign, meaning) for used, sign, meaning in signs if used]


def _describe(scene: Scene) -> str:
    focus = focused(scene)
    pieces = focus + [piece for piece in scene.pieces if piece.tag not in scene.focus]
    text = f"Hex map: {scene.title}. {counted(len(pieces), 'ship')}."
    for told, piece in enumerate(pieces):
        sentence = _describe_piece(scene, piece)
        if len(text) + len(sentence) > ALT_LENGTH - 20:
            return f"{text} And {len(pieces) - told} more."
        text += f" {sentence}"
    return text


def _describe_piece(scene: Scene, piece: Piece) -> str:
    team = f" ({scene.teams[piece.team]})" if piece.team < len(scene.teams) else ""
    facts = [f"{piece.name}{team} at {piece.pose.hex.number} facing {piece.pose.facing.name}"]
    if piece.status is not Status.FLYING:
        facts.append(piece.status.value)
    elif piece.speed is not None:
        facts.append(f"speed {piece.speed}")
    if piece.active:
        facts.append("to move")
    return ", ".join(facts) + "."
