import itertools

import pytest

from course_lib import progress, progress_bar


@pytest.fixture
def shown(monkeypatch):
    lines = []
    monkeypatch.setattr(progress_bar.LiveOutput, "show", lambda _, text: lines.append(text))
    return lines


def seconds_a_look(monkeypatch, step):
    clock = itertools.count(step=step)
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))


def test_quick_work_shows_nothing(shown, monkeypatch):
    seconds_a_look(monkeypatch, 0.001)
    assert list(progress("abc")) == ["a", "b", "c"] and shown == []


def test_slow_work_shows_only_its_outer_loop_and_clears_it(shown, monkeypatch, capsys):
    seconds_a_look(monkeypatch, 1)
    pairs = [(a, b) for a in progress("abcd", "{Outer}") for b in progress("xy", "Inner")]
    assert len(pairs) == 8 and shown[-1] == ""
    assert all(line.startswith("{Outer}") for line in shown[:-1]) and "50%" in shown[1]
    assert capsys.readouterr() == ("", "")


def test_an_error_clears_the_bar_and_the_next_loop_has_its_own(shown, monkeypatch):
    seconds_a_look(monkeypatch, 1)
    for label in ("First", "Second"):
        with pytest.raises(ZeroDivisionError):
            for n in progress(iter([2, 1, 0]), label):
                1 / n
        assert shown[-2].startswith(f"{label}... ") and shown[-1] == ""
