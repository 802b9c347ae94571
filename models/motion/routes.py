"""The way from where an arm is to where a movement starts, through places where it has been."""

import math
from collections.abc import Sequence

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.motion.generation import REACH, approach, strays
from wordbind.models.motion.trajectory import PER_DEGREE, Trajectory
from wordbind.models.robots.kinematics import Kinematics

CELL = REACH / 2  # one posture stands for all that put the hand in a cube this wide
STRIDE = 1.5 * REACH  # between two postures that count as neighbours


def straight(arm: Kinematics, start: Floats, end: Floats) -> Trajectory:
    """In joint space, so that any posture leads to any other."""
    return Trajectory.traced(arm, approach(*(Trajectory.traced(arm, each[None]) for each in (start, end))).joints)


def route(
    arm: Kinematics, start: Floats, end: Floats, visited: Sequence[Trajectory], limits: Floats
) -> Trajectory | None:
    """Few straight legs that never stray from what was visited, or None if no such way is found."""

    def leg(first: Floats, last: Floats) -> Trajectory | None:
        way = straight(arm, first, last)
        return None if strays(way, visited) or arm.objection(way.joints) else way

    if direct := leg(start, end):
        return direct
    stops, legs = _stops(arm, start, end, visited, limits), list[Trajectory]()
    while len(stops) > 1:
        farthest = ((stop, leg(stops[0], stops[stop])) for stop in range(len(stops) - 1, 0, -1))
        reached, way = next((found for found in farthest if found[1]), (0, None))
        if way is None:
            return None
        stops, legs = stops[reached:], [*legs, way]
    return legs[0].then(*legs[1:]) if legs else None


def _stops(arm: Kinematics, start: Floats, end: Floats, visited: Sequence[Trajectory], limits: Floats) -> Floats:
    """The shortest path over neighbouring postures, by Dijkstra's method. It has no rows if there is none."""
    joints = np.clip(np.vstack([each.joints for each in visited]), *limits.T)
    joints[:, len(start) - arm.fingers :] = start[len(start) - arm.fingers :]  # the gripper waits for the last leg
    _, distinct = np.unique(np.round(Trajectory.traced(arm, joints).place / CELL), axis=0, return_index=True)
    joints = np.vstack([start, end, joints[distinct]])
    places, count = Trajectory.traced(arm, joints).place, len(joints)
    costs, before, waiting = np.append(0, np.full(count - 1, math.inf)), np.zeros(count, int), np.ones(count, bool)
    while waiting[1]:
        here = int(np.where(waiting, costs, math.inf).argmin())
        if not (waiting[here] and costs[here] < math.inf):
            return joints[:0]
        waiting[here] = False
        near = np.flatnonzero(waiting & (np.linalg.norm(places - places[here], axis=1) < STRIDE))
        # Squares make many small changes of posture cheaper than one swing of the elbow.
        through = costs[here] + CELL**2 + np.square(PER_DEGREE * (joints[near] - joints[here])).sum(axis=1)
        better = through < costs[near]
        costs[near[better]], before[near[better]] = through[better], here
    path = [1]
    while path[-1]:
        path.append(before[path[-1]])
    return joints[path[::-1]]
