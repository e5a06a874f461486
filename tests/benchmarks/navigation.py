"""Reach and ranking, with nothing cached: ``python -m tests.benchmarks.navigation``."""

import secrets
import statistics
import time
from random import Random

from bot.rules import navigation
from bot.rules.hexes import CENTRE, Facing, Pose
from bot.rules.maneuvers import published_table
from bot.rules.reach import Reach
from bot.rules.turning import MC


def milliseconds(work, runs=9):
    def once():
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(runs))


def main():
    chance = Random(secrets.randbelow(10**6))
    places = list(CENTRE.within(40))

    def pose():
        return Pose(chance.choice(places), chance.choice(list(Facing)))

    def nearest_of_60(start):
        return min((pose() for _ in range(59)), key=lambda other: start.hex.distance(other.hex))

    def rank_maneuvers():
        start = pose()
        navigation.rank(navigation.options(published_table(), range(8), start, 0, True), nearest_of_60(start))

    def rank_paths(mc):
        start = pose()
        reach = Reach(mc, 30, start)
        return [reach.path(*end) for end in navigation.best_poses(reach, nearest_of_60(start), 3)]

    reach = max(milliseconds(lambda mc=mc: Reach(mc, 30, pose()).hexes()) for mc in MC)
    paths = max(milliseconds(lambda mc=mc: rank_paths(mc)) for mc in MC)
    print("Target: each under 50 ms")
    print(f"reach at SR 30, slowest class                 {reach:5.1f} ms")
    print(f"ranking among 60 ships, all 136 maneuvers     {milliseconds(rank_maneuvers):5.1f} ms")
    print(f"ranking among 60 ships, slowest class, SR 30  {paths:5.1f} ms")


if __name__ == "__main__":
    main()
