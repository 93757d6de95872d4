"""Whatever a reader drops, guesses or outvotes is either certain or reported."""

import json
import re
from pathlib import Path

import pytest

from course_cli.cli import main
from course_lib import (
    ACTIONS,
    Calibration,
    GridWorld,
    Maze,
    Measurements,
    QTable,
    Twin,
    choose_action_safe,
    evaluate,
    pico,
    train,
)
from course_lib.calibration.questions import ask_number

SAMPLES = Path(__file__).parent / "samples"
SMALL = Maze("S...#\n.#...\n.....\n.#..#\n....G")
STRAIGHT = [row for cm in (149, 150, 148, 149) for row in (("ahead_cm", 6, cm), ("left_cm", 6, 9))]
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / "file"

    return save


def classic(maze, key=str, seed=0):
    table = train(GridWorld(maze), seed=seed)
    known = (state for state, seen in zip(table.states, table.visited, strict=True) if seen)
    return {key(state): table[state] for state in known}


def test_a_table_keyed_by_band_roams_and_pushes(board):
    table = QTable.load(SAMPLES / "classic_band.json")
    settings = table.settings
    assert (settings.task, settings.near_cm, settings.medium_cm) == ("roam", 30, 90)
    assert evaluate(table, GridWorld(task="roam"), 20).crashes == 0
    assert main(["push", str(SAMPLES / "classic_band.json"), "--port", board.port]) == 0
    assert [pico.ask(band, board.port) for band in ("near", "far")] == ["turn_right", "forward"]


@pytest.mark.parametrize("seed", range(5))
def test_a_table_for_a_smaller_map_is_noticed_and_loads_with_its_map(saved, seed):
    path = saved(classic(SMALL, seed=seed))
    with pytest.raises(ValueError, match=r"another map.*maze=.*--map"):
        QTable.load(path)
    assert evaluate(QTable.load(path, SMALL), GridWorld(SMALL), 5).success_rate == 1
    QTable.load(path, SMALL).save(path)
    assert QTable.load(path).maze == SMALL
    assert QTable.load(saved(classic(None, seed=seed))).maze == GridWorld().maze


def test_a_corner_of_the_classic_maze_is_not_taken_for_all_of_it(saved, tmp_path, capsys):
    corner = Maze("\n".join(row[:5] for row in GridWorld().maze.rows[:5])[:-1] + "G")
    document = classic(corner)
    words = ["push", str(saved(document)), "--to-folder", str(tmp_path / "board")]
    assert main(words) == 1 and "covers 5 by 5 cells" in capsys.readouterr().err
    corner.save(tmp_path / "map.txt")
    assert main([*words, "--map", str(tmp_path / "map.txt")]) == 0
    assert json.loads((tmp_path / "board/q_table.json").read_text())["states"] == 5 * 5 * 4 * 3
    with pytest.warns(UserWarning, match="another map"):
        QTable.load(saved(document), GridWorld().maze)
    assert choose_action_safe(document, (0, 0, "east", "medium"), 50) in ACTIONS


def test_a_table_that_holds_its_map_takes_no_other():
    with pytest.raises(ValueError, match="holds its own map"):
        QTable.load(SAMPLES / "table_v1.json", SMALL)


def test_keys_with_no_heading_hold_for_every_heading_or_say_why_not(saved):
    def prefers(action):
        return {name: float(name == action) for name in ACTIONS}

    hall = Maze("S.G")
    document = {f"(0, {col}, 'near')": prefers("forward") for col in (0, 1)}
    table = QTable.load(saved(document), hall)
    assert table[0, 1, "south", "near"] == prefers("forward") and table.visited.sum() == 8
    with pytest.raises(ValueError, match="in one cell.*by band alone"):
        QTable.load(saved({"(0, 0, 'near')": prefers("stop"), "(0, 0, 'far')": prefers("stop")}))
    with pytest.raises(ValueError, match="compass moves"):
        QTable.load(saved({key: {"up": 1, "down": 0} for key in document}), hall)


@pytest.mark.parametrize("typed", ['"1,080"', "1.080"])
def test_a_number_that_could_be_thousands_is_refused(saved, typed):
    text = f"quantity,setting,value\nturn_left_deg,12,1075\nturn_left_deg,12,{typed}\n"
    with pytest.raises(ValueError, match=r"line 3: .* Write 1080, or 1\.0800"):
        Measurements.load(saved(text))


def test_beside_true_decimals_it_is_caught_as_an_odd_row(saved):
    rows = "turn_left_deg,12,1075.5\nturn_left_deg,12,1.080\n"
    with pytest.raises(ValueError, match=r"turn_left_deg, 12, 1\.08"):
        Calibration.fit(Measurements.load(saved("quantity,setting,value\n" + rows)))


def test_what_we_save_is_never_ambiguous(tmp_path):
    (rows := Measurements([("turn_left_deg", 1.125, 1.375)])).save(tmp_path / "rows.csv")
    assert Measurements.load(tmp_path / "rows.csv") == rows


def test_a_person_is_asked_again_about_such_a_number(monkeypatch, capsys):
    answers = iter(["1,080", "12,5"])
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert ask_number("How far?") == 12.5 and "could be 1080" in capsys.readouterr().out


@pytest.mark.parametrize(
    "rows, words",
    [
        ([*STRAIGHT, ("ahead_cm", 6, 1490), ("left_cm", 6, 9)], "ahead_cm, 6, 1490"),
        ([*STRAIGHT, ("ahead_cm", 6, 149), ("left_cm", 6, 900)], "left_cm, 6, 900"),
        ([*STRAIGHT, ("ahead_cm", 60, 149), ("left_cm", 60, 9)], "ahead_cm, 60, 149"),
        ([("turn_right_deg", 12, 1080), ("turn_right_deg", 12, 108)], r"1080\).*108\)"),
        ([("turn_left", 12, 900)], "Did you mean 'turn_left_deg'"),
        ([("turn_left_deg", 12, "900")], "must be a number"),
        ([("turn_left_deg", 900)], "is .quantity, setting, value."),
    ],
)
def test_a_wrong_measurement_is_named(rows, words):
    with pytest.raises(ValueError, match=words):
        Calibration.fit(rows)


@pytest.mark.parametrize(
    "rows, words",
    [
        ([("sonar_cm", 50, 52)], "two distances"),
        ([("sprint_cm", 4, 100)], "an ahead_cm row"),
        ([("creep_cm_s", 0.3, 0)], "at which it moved"),
        ([("approach_cm", 400, 50)], "at 0 ms"),
        ([("sonar_cm", *row) for row in ((20, 21), (50, 151), (100, 99))], "wrong number"),
    ],
)
def test_rows_that_cannot_be_used_are_reported(rows, words):
    with pytest.warns(UserWarning, match=words):
        Calibration.fit(rows)


@pytest.mark.parametrize("floor", ["laminate", "tiles"])
def test_honest_measurements_raise_no_alarm(floor):
    for seed in range(40):
        assert Calibration.fit(Twin(floor=floor).measure(seed)) != Calibration()


def test_a_row_above_the_header_is_not_a_title(saved):
    with pytest.raises(ValueError, match="line 1 looks like data"):
        Measurements.load(saved("ahead_cm,8,199\nquantity,setting,value\nleft_cm,8,3\n"))


def log_lines():
    return (SAMPLES / "log_v1.csv").read_text().splitlines(keepends=True)


def test_a_log_without_its_first_row_does_not_pass_for_a_real_one(saved):
    lines = log_lines()
    with pytest.warns(UserWarning, match="lacks some rows of run 1"):
        log = pico.Log.load(path := saved("".join(lines[:2] + lines[3:])))
    assert [run.simulated for run in log] == [None, True] and "unknown board" in repr(log[0])
    log.save(path)
    assert pico.Log.load(path)[0].simulated is None


def test_rows_of_a_log_that_are_missing_or_muddled_are_reported(saved):
    lines = log_lines()
    with pytest.warns(UserWarning, match="lacks some rows"):
        pico.Log.load(saved("".join(lines[:5] + lines[6:])))
    with pytest.raises(ValueError, match="line 7 is out of order"):
        pico.Log.load(saved("".join(lines[:6] + lines[5:])))
    with pytest.raises(ValueError, match="t_ms is '1.080'"):
        pico.Log.load(saved(re.sub(r"\n1,1,\d+", r"\n1,1,1.080", "".join(lines))))
