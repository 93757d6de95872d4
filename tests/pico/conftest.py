import pytest

from course_lib import Twin, pico


@pytest.fixture(autouse=True)
def reference_robot():
    pico.simulate(Twin())
    yield
    pico.simulate(Twin())


@pytest.fixture
def blank(module_board):
    module_board.control("renew")
    return module_board


@pytest.fixture
def board(pushed_board):
    return pushed_board


@pytest.fixture
def real(board):
    """The virtual Pico stands in for a real one: it is only made to deny what it is."""
    board.control("pose_as_real", "first")
    return board
