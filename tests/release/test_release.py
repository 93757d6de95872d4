"""What a release promised: its names and arguments, and its files.

`api_v1.json` was taken from the release.
"""

import hashlib
import json
import pkgutil
import re
from pathlib import Path

import pytest

from course_cli.cli import main
from course_lib import (
    Calibration,
    Event,
    GridWorld,
    Maze,
    Measurements,
    QTable,
    Rewards,
    Robot,
    Twin,
    evaluate,
    pico,
    replay,
    train,
    views,
)
from tests.release.api import breaks, parameters

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "samples"
API = json.loads((HERE / "api_v1.json").read_text())
SETTINGS = {
    "state": "heading",
    "no_echo_band": True,
    "near_cm": 20,
    "medium_cm": 70,
    "hysteresis_cm": 1,
    "median": 5,
    "turn_deg": 90,
    "power": 0.5,
    "max_steps": 20,
    "time_limit_s": 30,
    "primitives": ("wall", "range", "arc", "ramp"),
    "sensor_map": ((0, 0), (400, 400)),
    "estimator": (0.5,),
    "alarm": 9,
}


@pytest.mark.parametrize("name", API)
def test_a_released_name_still_takes_its_arguments(name):
    thing = pkgutil.resolve_name(name)
    assert API[name] is None or breaks(API[name], parameters(thing)) == []


@pytest.mark.parametrize(
    "new",
    [
        lambda a, *, c=2: 0,
        lambda b=1, a=0, *, c=2: 0,
        lambda a, b=5, *, c=2: 0,
        lambda a, b=1, *, c=2, d: 0,
        lambda a, *, b=1, c=2: 0,
    ],
)
def test_a_broken_signature_is_noticed(new):
    assert breaks(parameters(lambda a, b=1, *, c=2: 0), parameters(new))


@pytest.mark.parametrize("kind", [GridWorld, Twin])
def test_released_keywords_that_no_signature_shows(kind):
    options = {"alpha": 0.3, "alpha_end": 0.1, "gamma": 0.8, "epsilon": 0.9, "epsilon_floor": 0.1}
    table = train(kind(**SETTINGS), 3, epsilon_decay=0.9, **options)
    assert {name: getattr(table.settings, name) for name in SETTINGS} == SETTINGS
    assert options.items() <= table.training[0].items()
    own = {"update": lambda *_: 1.0, "explore": lambda values, epsilon, rng: 1}
    assert train(kind(**SETTINGS), 1, start=table, **own).values.max() >= 1


def test_released_attributes(naive):
    twin = Twin(events=Event(), rewards=Rewards())
    pushed = pico.push(naive, "virtual", board="burgerbot")
    things = [
        (GridWorld(), "maze task rewards settings sensor_noise heading_noise pose states"),
        (twin, "maze task rewards settings sensor_noise floor states"),
        (naive, "values visits settings maze training returns successes"),
        (evaluate(naive, twin, 2), "success_rate interval crashes mean_steps mean_return counts"),
        (evaluate(naive, twin, 2), "outcomes successes steps returns episodes"),
        (run := replay(naive, twin)[0], "outcome success steps trail robot event maze task"),
        (run.steps, "t_s state action reward reading_cm band row col heading drive_ms speed"),
        (run.steps, "surprise x_cm y_cm angle"),
        (run.trail, "t_s x_cm y_cm angle echo_cm"),
        (pushed, "virtual port board checklist headline notes"),
        (pico.run("virtual"), "ending steps events truth number table_id simulated"),
        (views.TrainingPanel(), "table picture controls buttons widget speed"),
        (views.show_map(naive.maze), "at centre robot end_mark fill_cell note"),
    ]
    for thing, names in things:
        assert [name for name in names.split() if not hasattr(thing, name)] == []


@pytest.mark.parametrize(
    "command, flags",
    [
        ("lab", "--dir"),
        ("doctor", "--port"),
        ("push", "--port --board --calibration --to-folder"),
        ("virtual-pico", "--interpreter"),
        ("grade", "--out --lessons --jobs --timeout --memory --seed --require-id"),
        ("student-copy", "folder"),
    ],
)
def test_released_commands_keep_their_flags(command, flags, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(flags.split()) <= set(re.findall(r"[\w-]+", capsys.readouterr().out))


def test_seeds_give_the_released_grid_tables():
    table = train(GridWorld(sensor_noise=0.1, heading_noise=0.05), seed=3)
    assert hashlib.sha256(table.visits.tobytes()).hexdigest()[:12] == "c3e89caa206f"
    assert Robot(12, 9, 30, 0.1).mismatch == 0.1


@pytest.mark.parametrize(
    "name, kind",
    [
        ("table_v1.json", QTable),
        ("calibration_v1.json", Calibration),
        ("map_v1.txt", Maze),
        ("measurements_v1.csv", Measurements),
        ("log_v1.csv", pico.Log),
    ],
)
def test_a_released_file_loses_nothing_when_opened_and_saved(name, kind, tmp_path):
    version = r'"version": \d+|sim2real \w+ \d+'  # saving may migrate it

    def words(path):
        found = re.findall(r"-?[\d.]+(?:e-?\d+)?|\w+", re.sub(version, "", path.read_text()))
        return iter([float(w) if re.match(r"-?\d", w) else w for w in found])

    kind.load(SAMPLES / name).save(tmp_path / name)
    saved = words(tmp_path / name)
    assert [word for word in words(SAMPLES / name) if word not in saved] == []
