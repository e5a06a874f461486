import io
from collections.abc import Sequence
from dataclasses import replace

import pytest
from PIL import Image, ImageSequence

from bot.draw.battlemap import battle_map
from bot.draw.replay import replay
from bot.draw.scene import Piece, Scene
from bot.rules.hexes import Facing, Hex, Pose
from tests.benchmarks.maps import scenes
from tests.draw.reading import BLUE, MAP, blobs, middle, opened


def lone_ship(move, row):
    piece = Piece("Red Five", "R5", 0, Pose(Hex.at(50, row), Facing.N))
    return Scene(f"Move {move}", ("Rebels",), (piece,), focus=("R5",))


def frames(picture):
    gif = Image.open(io.BytesIO(picture.data))
    return [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]


def test_the_ship_moves_while_the_camera_holds_still():
    shown = frames(replay([lone_ship(move, 50 - move) for move in range(4)]))
    heights = [middle(blobs(image.crop(MAP), BLUE)[0])[1] for image, _ in shown]
    assert [heights[0] - height for height in heights] == pytest.approx([0, 76, 152, 228], abs=1)
    assert len({image.crop((0, 44, 200, 712)).tobytes() for image, _ in shown}) == 1
    assert shown[-1][1] > 2 * shown[0][1]


def test_each_frame_is_whole_when_the_camera_must_jump():
    fight = [lone_ship(move, 50 - 40 * move) for move in range(3)]
    shown = [image.tobytes() for image, _ in frames(replay(fight))]
    assert shown == [opened(battle_map(scene)).tobytes() for scene in fight]


@pytest.mark.parametrize("max_bytes", [2_000, 40_000, 150_000, 400_000])
def test_the_limit_holds_and_the_last_scene_is_kept(max_bytes):
    fight = scenes(1, 12, 40)
    fight[-1] = replace(fight[-1], title="The end")
    picture = replay(fight, max_bytes)
    assert len(picture.data) <= max_bytes
    assert f"in {len(frames(picture))} frame" in picture.alt
    assert picture.alt.endswith("The end")


def test_an_impossible_limit_is_an_error():
    with pytest.raises(ValueError, match="100 bytes"):
        replay([lone_ship(0, 50)], 100)


def test_a_long_fight_is_read_only_where_it_is_shown():
    asked = []

    class Fight(Sequence):
        def __len__(self):
            return 5_000

        def __getitem__(self, move):
            asked.append(move)
            return lone_ship(move, 50 + move % 3)

    assert Image.open(io.BytesIO(replay(Fight()).data)).n_frames == len(asked) <= 120
    assert (asked[0], asked[-1]) == (0, 4_999)


def test_a_fight_with_no_moves_is_one_frame():
    assert len(frames(replay([]))) == 1
