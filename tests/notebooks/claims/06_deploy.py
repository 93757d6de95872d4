# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
import numpy as np

# The walk-through describes these lines of the code that it shows, by their place.
for file, start, count, words in [
    ("robot.py", "with Board(", 7, {1: "begin(", 2: "while ", 5: "store.entry", 6: "act("}),
    ("drivers/sonar.py", "self.trigger.value(1)", 7, {2: "(0)", 3: "TIMEOUT", 6: "/ US_PER_CM"}),
    ("brain/choosing.py", "safety.unknowns = ", 7, {0: "UNVISITED", 2: "STOP", 3: "too_close"}),
    ("drivers/motors.py", "def set(", 3, {1: "* FULL", 2: "duty > 0"}),
    ("hardware.py", "def release(", 8, {7: "value=0"}),
]:
    shown = excerpt(file, start, count).data.splitlines()[2:]
    assert all(word in shown[line] for line, word in words.items()), file
for file, lines in {
    "drivers/sonar.py": ["US_PER_CM = 58\n"],
    "drivers/motors.py": ["PWM_HZ = 1000\n", "FULL = 65535\n"],
    "brain/choosing.py": ["GIVE_UP_AFTER = 5 "],
    "hardware.py": ["HANG_MS = 1000\n"],
    "main.py": ['COUNTDOWN = "*-" * 15\n'],
}.items():
    assert all(line in (Path(firmware.__file__).parent / file).read_text() for line in lines)
assert table.index(state) == 115 and table.index((6, 5, "west", "far")) == 6 * 84 + 5 * 12 + 9 + 2

assert pico.check_wiring(port=PORT).passed
assert pushed.virtual and pushed.checklist.passed and len(pushed.checklist.items) == 9
assert len(log) == 1 and (abs(np.diff(log[-1].steps.reading_cm[:3]) + 25) < 4).all()
# A log is only a belief: a robot that has crashed does not say so.
crashed = [run for run in runs.values() if run.truth.outcome == "crash"]
assert crashed and all(run.ending != "crash" for run in crashed)

# Neither remedy helps, with the safety rules or without them.
for safety in (True, False):
    rates = {
        name: np.array([evaluate(one, world.but(safety=safety), 100).success_rate for one in group])
        for name, (group, world) in trials.items()
    }
    assert rates["carpet"].mean() > rates["tiles"].mean() + 0.1
    for name in ("tiles, slower", "tiles, 15% heading noise"):
        mean, low, _ = views.mean_interval(rates[name] - rates["tiles"])
        assert low < 0.02, (name, mean)
