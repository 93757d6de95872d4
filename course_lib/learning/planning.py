"""Action values from the map, by value iteration. What a move risks is counted as a cost."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from course_lib.robot.kit import Kit
from course_lib.worlds.maze import Maze
from firmware.brain.controller import BOX, EAST, FURNITURE, HEADINGS, STOP
from firmware.brain.dead_reckoning import col_step, row_step, width_of

GOAL, STEP, CRASH = 50.0, 0.5, 10.0  # on the scale of the rewards, so that `train` can carry on
DRIFT_CM = 5.0  # each further gap of this size makes a scrape e times less likely
CONE = math.tan(math.radians(15))
TRUSTED_CM = 300.0  # the longest range that a route should count on


class Caution(NamedTuple):
    """What each hazard costs, in forward moves."""

    turn: float
    tight: float  # passing or turning with no room to spare
    deaf: float  # a move with no hard surface ahead to measure against
    deaf_stop: float  # ending a leg so
    alone: float  # a move with none to either side
    whim: float = 0.0  # the most that chance adds to a move, so that routes differ


def _gaps(maze: Maze) -> tuple[np.ndarray, np.ndarray]:
    """By cell, from its centre: to the nearest thing, and for each heading to what is alongside."""
    y, x = (np.indices(maze.shape) + 0.5) * maze.cell_cm
    across_x, across_y = np.minimum(x, maze.size_cm[0] - x), np.minimum(y, maze.size_cm[1] - y)
    around = np.minimum(across_x, across_y)
    for row, col in np.argwhere(maze.walls):
        near = np.s_[max(row - 2, 0) : row + 3, max(col - 2, 0) : col + 3]
        half = _width(maze, maze.walls[row, col]) / 2
        dx, dy = (np.maximum(np.abs(at[near] - at[row, col]) - half, 0) for at in (x, y))
        around[near] = np.minimum(around[near], np.hypot(dx, dy))
        across_x[near] = np.minimum(across_x[near], np.where(dy == 0, dx, np.inf))
        across_y[near] = np.minimum(across_y[near], np.where(dx == 0, dy, np.inf))
    return around, np.stack([across_x, across_y] * 2, axis=-1)


def _width(maze: Maze, kind: int) -> float:
    return width_of(kind, maze.cell_cm, maze.geometry.box_cm, maze.geometry.post_cm)


def _hears_east(maze: Maze, walls: np.ndarray) -> np.ndarray:
    """By cell: is there a hard surface to the east, with nothing in the cone before it?"""
    hears = np.zeros(walls.shape, bool)
    # A face that the next cell's furniture covers gives no echo.
    faces = np.argwhere((walls[:, 1:] > 0) & (walls[:, :-1] == 0)) + np.array([0, 1])
    halves = np.array([_width(maze, walls[row, col]) / 2 for row, col in faces])
    for row, col in np.argwhere(walls == 0):
        lane = np.append(walls[row, col:], FURNITURE)
        cells = int(np.flatnonzero(lane)[0])
        ahead, aside = faces[:, 1] - col, np.abs(faces[:, 0] - row)
        in_cone = aside * maze.cell_cm - halves < CONE * (ahead * maze.cell_cm - halves)
        is_hard = lane[cells] in (BOX, FURNITURE) and cells * maze.cell_cm < TRUSTED_CM
        hears[row, col] = is_hard and not (in_cone & (ahead > 0) & (ahead < cells)).any()
    return hears


class Planner:
    """A pose is a cell and a heading, numbered as in a table. Its arrays are by pose and action."""

    def __init__(self, maze: Maze, kit: Kit) -> None:
        shape = (*maze.shape, len(HEADINGS))
        row, col, heading = np.indices(shape).reshape(3, -1)
        pose = np.arange(len(row))
        to_row = row + np.array([row_step(h) for h in range(4)])[heading]
        to_col = col + np.array([col_step(h) for h in range(4)])[heading]
        self.blocked = np.pad(maze.walls, 1, constant_values=BOX)[to_row + 1, to_col + 1] > 0
        ahead = np.where(self.blocked, pose, (to_row * shape[1] + to_col) * 4 + heading)
        left, right = (pose - heading + (heading + turn) % 4 for turn in (3, 1))
        self.leads_to = np.transpose([ahead, left, right, pose])
        self.start = np.ravel_multi_index((*maze.start, HEADINGS.index(maze.start_heading)), shape)
        self.is_free = maze.walls[row, col] == 0
        self.is_goal = (np.transpose([row, col]) == maze.goal).all(axis=1)

        around, alongside = _gaps(maze)
        half_width = (kit.width_cm or kit.turning_cm) / 2
        self.tight_move = np.exp((half_width - alongside.ravel()) / DRIFT_CM)[ahead]
        self.tight_turn = np.exp((kit.turning_cm / 2 - around[row, col]) / DRIFT_CM)
        views = [_hears_east(maze, np.rot90(maze.walls, h - EAST)) for h in range(4)]
        hears = np.stack([np.rot90(view, EAST - h) for h, view in enumerate(views)], axis=-1)
        self.deaf = ~hears.ravel()

    def _costs(self, caution: Caution, rng: np.random.Generator) -> np.ndarray:
        ahead, left, right, _ = self.leads_to.T
        deaf, alone = self.deaf, self.deaf[left] & self.deaf[right]
        move = 1 + caution.tight * self.tight_move + caution.whim * rng.random(len(ahead))
        move += (caution.deaf * deaf + caution.alone * alone)[ahead]
        move += caution.deaf_stop * (deaf & self.is_goal)[ahead] + CRASH / STEP * self.blocked
        turn = caution.turn + caution.tight * self.tight_turn + caution.deaf_stop * deaf
        return np.asarray(STEP * np.transpose([move, turn, turn, 2 * turn + 1]))

    def values(self, caution: Caution, rng: np.random.Generator) -> np.ndarray:
        """The goal's reward, less the costs on the way. Zero at the goal and in shut-off cells."""
        costs, best = self._costs(caution, rng), np.where(self.is_goal, GOAL, -np.inf)
        while True:
            values = best[self.leads_to] - costs
            values[self.is_goal, STOP] = GOAL
            before, best = best, np.where(self.is_free, values.max(axis=1), -np.inf)
            if np.array_equal(before, best):
                return np.where((np.isfinite(best) & ~self.is_goal)[:, None], values, 0.0)

    def route(self, values: np.ndarray) -> tuple[int, ...]:
        """The greedy actions from the start to the goal."""
        pose, actions = self.start, []
        while not self.is_goal[pose]:
            actions.append(int(values[pose].argmax()))
            pose = self.leads_to[pose, actions[-1]]
        return tuple(actions)
