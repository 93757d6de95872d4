"""Tables as JSON: this course's format."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from course_lib.arguments import one_of
from course_lib.files import check_version
from course_lib.learning.classic_tables import parse_classic
from course_lib.learning.spaces import MAX_STATES, Spaces
from course_lib.learning.table_rows import to_arrays
from course_lib.refusals import InputError
from course_lib.robot.kit import kit_of
from course_lib.worlds.map_text import FIELDS
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import defaults
from firmware.brain.controller import ACTIONS

FORMAT = 2
NAME = "sim2real q-table"
OTHER_NAME = "sim2real gymnasium q-table"  # for an environment that is not one of ours


def dump(table: Any) -> str:
    """One state a line, so that the file reads and diffs well."""
    head: dict[str, Any] = {"format": OTHER_NAME if table.spaces else NAME, "version": 1}
    if table.spaces:
        head["observation_ranges"] = [[part.start, part.stop] for part in table.spaces.parts]
        head["action_range"] = [table.spaces.actions.start, table.spaces.actions.stop]
    else:
        head |= {"settings": vars(table.settings), "maze": table.maze.rows}
        head |= {"version": FORMAT, "kit": table.kit.arguments}
        head["room"] = {name: getattr(table.maze, name) for name in FIELDS}
        head |= {"state_parts": list(table.encoding.parts), "actions": ACTIONS}
    head["training"] = table.training
    rows = zip(table.states, table.values.tolist(), table.visits.tolist(), strict=True)
    states = [
        f'  "{" ".join(map(str, state))}": {json.dumps({"values": values, "visits": visits})}'
        for state, values, visits in rows
        if any(values) or any(visits)
    ]
    lines = [f' "{key}": {json.dumps(value)},' for key, value in head.items()]
    return "\n".join(["{", *lines, ' "states": {', ",\n".join(states), " }", "}", ""])


def _spaces(document: Mapping[Any, Any]) -> Spaces:
    try:
        parts = tuple(range(start, stop) for start, stop in document["observation_ranges"])
        spaces = Spaces(parts, range(*document["action_range"]))
        if 0 < spaces.encoding.size * len(spaces.actions) <= 100 * MAX_STATES:
            return spaces
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    raise InputError("its ranges are missing or damaged. Save the table again.")


def parse(document: Mapping[Any, Any], maze: Maze | None = None) -> dict[str, Any]:
    """The attributes of a QTable."""
    if "format" not in document and "version" not in document:
        return parse_classic(document, maze)
    if document.get("format") == "sim2real board":
        raise InputError("this is a board's copy, with no values. Open the one from table.save().")
    for_robot = one_of('"format"', document.get("format"), [NAME, OTHER_NAME]) == NAME
    check_version("table", document.get("version"), FORMAT if for_robot else 1)
    own = {"settings": dict, "maze": list, "actions": list} if for_robot else {}
    own |= {"kit": dict, "room": dict} if document["version"] > 1 else {}
    for key, shape in (own | {"training": list, "states": dict}).items():
        if not isinstance(document.get(key), shape):
            raise InputError(f'"{key}" is missing or damaged. Save the table again.')
    if not all(isinstance(r, dict) for r in (*document["states"].values(), *document["training"])):
        raise InputError('an entry of "states" or "training" is damaged. Save the table again.')
    rows = {key: (row.get("values"), row.get("visits")) for key, row in document["states"].items()}
    if not for_robot:
        if maze:
            raise InputError("this table is not for the robot, so it takes no map.")
        return to_arrays(rows, None, None, _spaces(document)) | {"training": document["training"]}
    if [str(action).strip().lower() for action in document["actions"]] != list(ACTIONS):
        raise InputError(f'"actions" must be {", ".join(ACTIONS)}, in that order.')
    settings = defaults(str(document["settings"].get("task"))).changed(document["settings"])
    room, kit = (dict(document[key] if key in own else ()) for key in ("room", "kit"))
    if "room" in own and set(room) != set(FIELDS):
        raise InputError(f'"room" must give {", ".join(FIELDS)}. Save the table again.')
    its_own = Maze("\n".join(map(str, document["maze"])), **room)
    if maze and maze != its_own:
        raise InputError("this table holds its own map, which is not that one. Leave out the map.")
    found = to_arrays(rows, settings, its_own)
    return found | {"training": document["training"], "kit": kit_of(kit)}
