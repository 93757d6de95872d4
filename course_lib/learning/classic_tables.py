"""The classic dict of dicts, which says neither what its keys mean nor which map it is for."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from course_lib.learning.table_rows import state_of, to_arrays
from course_lib.refusals import InputError
from course_lib.worlds.maze import CLASSIC, Maze
from course_lib.worlds.settings import Settings, defaults, defaults_in
from firmware.brain.controller import FORWARD, HEADINGS
from firmware.brain.dead_reckoning import col_step, row_step

BAND_CUTS = {"near_cm": 30.0, "medium_cm": 90.0}  # those of the course that keys by band alone
COMPASS = {"up", "down", *HEADINGS}
LEAST_MISFITS = 3  # a file with a few states taken out is not yet for another map
GIVE_THE_MAP = "Give its map: QTable.load(path, maze=Maze.load(...)), or --map for sim2real push."


def _for_every_heading(document: Mapping[Any, Any]) -> dict[Any, Any]:
    """(row, col, band) keys choose the same action whichever way the robot faces."""
    states = {key: state_of(key) for key in document}
    if len({state[:2] for state in states.values()}) == 1:
        raise InputError(
            "all of its (row, col, band) keys are in one cell, so the robot would be lost after "
            'one move. To use it everywhere, key it by band alone: "near", "medium" and "far".'
        )
    if len(set(states.values())) < len(states):
        raise InputError("a state appears twice. Keep one of them.")
    return {
        (*state[:2], heading, *state[2:]): document[key]
        for key, state in states.items()
        for heading in HEADINGS
    }


def _misfit(found: dict[str, Any], knows_headings: bool) -> str:
    """Driving into a free cell leaves a state there, so a cell with none must have been a wall."""
    maze = found["maze"]
    rows, cols = maze.shape
    known = found["visits"].reshape(rows, cols, -1).any(axis=2)
    tried = found["values"][:, FORWARD].reshape(rows, cols, len(HEADINGS), -1).any(axis=3)
    ahead = {(r + row_step(h), c + col_step(h)) for r, c, h in np.argwhere(tried).tolist()}
    free = {(r, c) for r, c in np.argwhere((maze.walls == 0) & ~known).tolist()} - {maze.goal}
    if not knows_headings:
        ahead = ahead if not (known[-1].any() or known[:, -1].any()) else set()
    if len(ahead & free) < LEAST_MISFITS:
        return ""
    spans = np.argwhere(known).max(axis=0) + 1
    return (
        f"this table covers {spans[0]} by {spans[1]} cells, and treats {len(ahead & free)} free "
        f"cells of the {rows} by {cols} map as walls, so it seems to be for another map."
    )


def _check_fit(found: dict[str, Any], assumed: bool, knows_headings: bool) -> None:
    maze = found["maze"]
    known = found["visits"].reshape(*maze.shape, -1).any(axis=2)
    if known[maze.walls > 0].any():
        whose = "the classic maze's" if assumed else "that map's"
        raise InputError(
            f"this table has states inside {whose} boxes, so it is for another map. {GIVE_THE_MAP}"
        )
    if doubt := _misfit(found, knows_headings):
        if assumed:
            raise InputError(f"{doubt} {GIVE_THE_MAP}")
        warnings.warn(doubt.capitalize(), stacklevel=2)
    elif maze.goal and np.abs(np.argwhere(known) - maze.goal).sum(axis=1).min() > 1:
        warnings.warn(
            "This table has no state beside the goal, so it is unfinished or for another map. "
            + GIVE_THE_MAP * assumed,
            stacklevel=2,
        )


def parse_classic(document: Mapping[Any, Any], maze: Maze | None) -> dict[str, Any]:
    if not document:
        raise InputError("the table is empty. Train it and save it again.")
    key, row = next(iter(document.items()))
    if isinstance(row, Mapping) and COMPASS & {str(action).strip().lower() for action in row}:
        raise InputError(
            "its actions are compass moves, and this robot must turn before it can go another "
            "way. Train a table whose actions are forward, turn_left, turn_right and stop."
        )
    parts, on = len(state_of(key)), maze or CLASSIC
    if parts == 3:
        document = _for_every_heading(document)
    settings: Settings = defaults_in("goal", on.geometry)
    if parts == 1:
        settings = defaults("roam").changed({"state": "band", **BAND_CUTS})
    elif parts == 2:
        settings = settings.changed({"state": "heading"})
    # Classic files keep no counts, so each listed value stands for one visit.
    rows = {key: (row, [1] * 4) for key, row in document.items()}
    found = to_arrays(rows, settings, on, hint=GIVE_THE_MAP * (maze is None and parts > 2))
    if parts > 2:
        _check_fit(found, maze is None, knows_headings=parts > 3)
    return found
