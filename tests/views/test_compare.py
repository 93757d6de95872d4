from dataclasses import replace

import pytest

from course_lib import GridWorld, Maze, QTable, Twin, pico, train, views


@pytest.fixture(scope="module")
def table():
    return train(GridWorld())


@pytest.fixture(scope="module")
def run(table):
    pico.simulate(Twin(day="same"))
    pico.push(table, "virtual", board="burgerbot")
    return pico.run("virtual")


def test_a_run_is_compared_with_its_table_even_after_both_were_saved(run, table, tmp_path):
    table.save(tmp_path / "table.json")
    pico.Log([run]).save(tmp_path / "log.csv")
    log, same = pico.Log.load(tmp_path / "log.csv"), QTable.load(tmp_path / "table.json")
    assert views.compare(log, same, Twin()).svg() == views.compare(run, table, Twin()).svg()


def test_a_log_of_another_table_other_settings_or_another_room_is_refused(run, table, noisy):
    roomier = QTable(GridWorld(Maze(str(table.maze), cell_cm=40)), table.values)
    for other in (noisy, table.using(median=5), roomier):
        with pytest.raises(ValueError, match="driven by another table"):
            views.compare(run, other, Twin(other.maze))
    with pytest.raises(ValueError, match="another map"):
        views.compare(run, table, Twin("S..G"))
    with pytest.raises(ValueError, match="drove in another room"):
        views.compare(run, table, Twin(str(table.maze).replace("#", "~")))
    with pytest.raises(ValueError, match="lost the rows"):
        views.compare(replace(run, table_id=""), table, Twin())


def test_a_long_log_counts_only_this_tables_runs_and_keeps_real_ones_apart(run, table):
    arrived = replace(run, ending="arrived", truth=None)
    real, older = replace(arrived, simulated=False), replace(arrived, table_id="0123abcd")
    words = views.compare([older, arrived, real, real, older], table, Twin()).title
    assert "Virtual Pico (simulated): believes that it finished 1 of 1 runs" in words
    assert "Robot: believes that it finished 2 of 2 runs" in words
    assert "Left out: 2 of the log's 5 runs" in words


def test_what_went_wrong_is_said_and_a_doubtful_arrival_does_not_count(run, table):
    steps = run.steps.copy()
    steps.reading_cm, steps.speed, steps.col = 145, 0.85, [n % 7 for n in range(len(steps))]
    words = views.compare(replace(run, steps=steps, ending="arrived"), table, Twin()).title
    assert "finished 0 of 1" in words and "stuck at 145 cm" in words and "15% slower" in words
