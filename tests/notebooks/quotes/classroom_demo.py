# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
# The page itself has no figures. The claims check what the presenter's script says.
from course_lib import GridWorld, replay, train
from course_lib.lessons.demo import entrant

assert [train(GridWorld(), tries).successes.any() for tries in (70, 80)] == [False, True]
# Moving the page's own panel here would change its saved picture.
lanes = [replay(*entrant("One motor is stronger", calibration=on))[0] for on in (False, True)]
shows("The same robot, twice", [run.outcome for run in lanes] == ["crash", "success"])
