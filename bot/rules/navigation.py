"""Weighing moves: where each ends, how likely it is, and how well it bears on a target."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

from bot.rules.board import Trail
from bot.rules.checks import Odds, odds
from bot.rules.hexes import Arc, Facing, Hex, Pose, arcs, bearings
from bot.rules.maneuvers import Maneuver, ManeuverTable
from bot.rules.reach import Reach

AIM = {Arc.FORE: 50, Arc.FORE_PORT: 20, Arc.FORE_STARBOARD: 20}
BEHIND = {Arc.AFT: 20, Arc.AFT_PORT: 10, Arc.AFT_STARBOARD: 10}
#: Being behind counts only within a laser's range.
BEHIND_WITHIN = 10
PER_HEX = 2
CONDITION_HIT = 40


@dataclass(frozen=True, slots=True)
class Option:
    """A Saga maneuver from a known pose."""

    maneuver: Maneuver
    odds: Odds
    trail: Trail
    fallbacks: tuple[Trail, ...]


def options(
    table: ManeuverTable, speeds: Iterable[int], start: Pose, modifier: int, trained: bool
) -> list[Option]:
    return [
        Option(
            maneuver,
            odds(maneuver.dc, modifier, trained),
            Trail(start, maneuver.path),
            tuple(Trail(start, fallback.path) for fallback in table.fallbacks(maneuver)),
        )
        for speed in speeds
        for maneuver in table.at_speed(speed)
    ]


def _place_score(hex: Hex, target: Pose) -> int:
    distance = hex.distance(target.hex)
    behind = (BEHIND.get(arc, 0) for arc in arcs(target, hex) if distance <= BEHIND_WITHIN)
    return max(behind, default=0) - PER_HEX * distance


def _aim_score(pose: Pose, target: Hex) -> int:
    return max((AIM.get(arc, 0) for arc in arcs(pose, target)), default=0)


def score(pose: Pose, target: Pose) -> int:
    return _aim_score(pose, target.hex) + _place_score(pose.hex, target)


def expected_score(option: Option, target: Pose) -> float:
    """Where the pilot may choose the replacement's side, they take the better."""
    chance = option.odds.chance
    failed = max((score(trail.end, target) for trail in option.fallbacks), default=0)
    total = chance * score(option.trail.end, target) + (100 - chance) * failed
    return (total - option.odds.risk * CONDITION_HIT) / 100


def rank(choices: Iterable[Option], target: Pose) -> list[Option]:
    return sorted(choices, key=lambda option: (-expected_score(option, target), -option.odds.chance))


def best_poses(reach: Reach, target: Pose, count: int) -> list[Pose]:
    """A spelljammer's best ends, in different hexes, best first."""
    best: list[tuple[int, int, Pose]] = []
    for hex in sorted(reach.hexes(), key=target.hex.distance):
        distance = hex.distance(target.hex)
        ceiling = AIM[Arc.FORE] + BEHIND[Arc.AFT] * (distance <= BEHIND_WITHIN) - PER_HEX * distance
        if len(best) == count and ceiling < best[0][0]:
            break
        facings = reach.facings(hex)
        aimed = [facing for facing in bearings(hex, target.hex) if facing in facings]
        pose = max(
            (Pose(hex, facing) for facing in aimed or facings), key=lambda p: _aim_score(p, target.hex)
        )
        push = heapq.heappush if len(best) < count else heapq.heappushpop
        push(best, (score(pose, target), -hex.distance(reach.start.hex), pose))
    return [pose for *_, pose in sorted(best, reverse=True)]


def miss(pose: Pose, hex: Hex, facing: Facing | None) -> tuple[int, int]:
    """How far a pose is from the one wanted: hexes, then faces."""
    faces = 0 if facing is None else (pose.facing - facing) % 6
    return pose.hex.distance(hex), min(faces, 6 - faces)


def nearest_pose(reach: Reach, hex: Hex, facing: Facing | None) -> Pose:
    hexes = reach.hexes()
    least = min(map(hex.distance, hexes))
    poses = (Pose(near, f) for near in hexes if hex.distance(near) == least for f in reach.facings(near))
    return min(poses, key=lambda pose: miss(pose, hex, facing))
