import numpy as np
import pytest

from course_lib import Calibration, Twin, replay
from course_lib.lessons.real_runs import RealRun, imagine, robot_like, watched

TRUE = Calibration(trim=-0.04, speed_cm_s=19, turn_left_ms=500, turn_right_ms=500)
GUESS = (-0.04, 19, 500)
STEADY = dict.fromkeys(["slip", "placed_cm", "placed_deg", "wild", "dropout", "backlash_cm"], 0)


def drive(table, pushed):
    return replay(table, Twin(robots=robot_like(TRUE, **STEADY), calibration=pushed, day="same"))[0]


def test_measuring_a_robot_like_a_calibration_gives_it_back():
    found = Calibration.fit(Twin(robots=robot_like(TRUE, **STEADY)).measure())
    assert found.trim == pytest.approx(TRUE.trim, abs=0.002)
    assert (found.speed_cm_s, found.turn_left_ms) == pytest.approx((19, 500), rel=0.01)


@pytest.mark.parametrize("pushed", [TRUE, Calibration(), Calibration(trim=0.03)])
def test_the_true_guess_retraces_the_twin_and_a_wrong_one_does_not(noisy, pushed):
    run = drive(noisy.using(max_steps=20), pushed)
    real = watched(run, pushed)
    imagined = imagine(real, [GUESS, (0.02, 22, 450)])
    assert real.decisions == len(run.steps) - 1
    assert np.abs(imagined.x_cm[0] - run.steps.x_cm)[:-1].max() < 1.5
    assert np.median(np.abs(imagined.reading_cm[0] - real.steps.reading_cm)) < 1
    assert imagined.tape_miss_cm[0] < 2 < imagined.tape_miss_cm[1]


def test_an_owner_sees_no_true_pose_and_can_cut_a_log_at_the_crash(noisy):
    run = drive(noisy, TRUE)
    cut = RealRun(run.steps, run.maze, TRUE, "crash", 50, 20, decisions=3)
    assert not {"x_cm", "y_cm", "angle", "reward"} & set(cut.steps.dtype.names)
    assert cut.steps.action.tolist() == [*run.steps.action[:3], -1]


def test_bad_notes_and_guesses_are_explained(noisy):
    run = drive(noisy, TRUE)
    for notes, words in [(("won", 5, 5), "outcome"), (("crash", 900, 5), "x_cm")]:
        with pytest.raises(ValueError, match=words):
            RealRun(run.steps, run.maze, TRUE, *notes)
    for guess in ([1, 2], [0, 20, 0], [0, np.nan, 400]):
        with pytest.raises(ValueError, match="guess"):
            imagine(watched(run, TRUE), guess)
