# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
# The page itself has no figures. The claims check what the presenter's script says.
from course_lib import GridWorld, train

assert [train(GridWorld(), tries).successes.any() for tries in (70, 80)] == [False, True]
race_panel.set(world="One motor is stronger", calibration=True)
shows("The same robot, twice", race_panel.race().title.endswith("crash. Calibration: success."))
