import pytest

from tests.grading.generated_class import Work, real_work, trial
from tests.grading.helpers import worth


def test_no_mark_is_wrong_and_no_file_is_lost(tmp_path, bookkeeping):
    work = [Work({"work.ipynb": worth(points)}, points) for points in range(4)]
    assert trial(tmp_path, 200, work) == ([], [])


@pytest.mark.slow
def test_nor_when_the_notebooks_really_run(tmp_path):
    assert trial(tmp_path, 60, real_work(tmp_path)[:3]) == ([], [])
