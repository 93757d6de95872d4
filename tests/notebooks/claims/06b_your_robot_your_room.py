# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
import itertools
import subprocess
import sys

import pytest

from course_lib.files import course_root
from course_lib.grading import masters

notebook = masters.read(course_root() / "notebooks/06b_your_robot_your_room.ipynb")
lesson = [masters.source(cell) for cell in notebook["cells"] if cell["cell_type"] == "code"]

assert round(radius, 1) == 13.2 and (25 - Kit().turning_cm) / 2 == 7
assert kit.but(nose_cm=15).turning_cm == 34
with pytest.raises(ValueError, match="cannot turn"):
    Twin(kit=kit)


def cuts_off_the_goal(cells):
    for cell in cells:
        room_panel.cells[cell].click()
    try:
        return not room_panel.maze
    except ValueError:
        return True
    finally:
        for cell in cells:
            room_panel.cells[cell].click()


assert cuts_off_the_goal([(3, 3), (3, 5)]) and room_panel.maze == room
free = [(r, c) for r, c in itertools.product(range(6), range(7)) if room.rows[r][c] == "."]
assert not any(cuts_off_the_goal([cell]) for cell in free)

assert prediction.success_rate > 0.93 and second_opinion.success_rate >= 0.7
# The next day's cell needs nothing but the files.
(next_day,) = (code for code in lesson if "QTable.load" in code)
fresh = subprocess.run([sys.executable, "-c", next_day], capture_output=True, text=True, check=True)
assert "The ground truth: " in fresh.stdout and fresh.stdout.count("[ ]") == 4

plain, gyro = (
    {name: one.success_rate for name, one in found.items()} for found in (sonar_only, with_gyro)
)
assert min(plain["as described"], plain["up to 5 cm off"], gyro["up to 5 cm off"]) > 0.88
assert max(plain["up to 10° crooked"], gyro["up to 10° crooked"]) < plain["as described"] - 0.08
assert plain["a slippery floor"] < gyro["a slippery floor"] > 0.93
assert plain["10% slower"] < 0.75 and gyro["10% slower"] > 0.93
assert plain["a bag in the way"] == gyro["a bag in the way"] == 0
assert sonar_only["a bag in the way"].crashes + with_gyro["a bag in the way"].crashes < 150
# With a tired battery, the gyro needs the wall check.
assert evaluate(table.using(primitives=()), a_day(True, Event(speed=0.9)), 50).success_rate < 0.3

assert evaluate(table, a_day(False, placed_deg=5), 100).success_rate > 0.85
timed, measured = (evaluate(table, a_day(gyro, Event(speed=0.85)), 50) for gyro in kits)
assert timed.success_rate < 0.4 and measured.success_rate > 0.8

# Running it again keeps the learner's own room.
Maze("S.G", cell_cm=50).save("my_room.txt")
exec(next(code for code in lesson if "RoomPanel" in code))
assert room_panel.maze == Maze("S.G", cell_cm=50)
