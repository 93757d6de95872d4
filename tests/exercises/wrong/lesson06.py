from statistics import mean, median


def fall(steps, average=median, shift=0, any_action=False, most=(400, 400)):
    cm = steps.reading_cm
    return average(
        cm[i] - cm[i + 1]
        for i in range(len(steps) - 1)
        if (any_action or steps[i + shift].action == 0) and cm[i] < most[0] and cm[i + 1] < most[1]
    )


def filler(seconds=23, catch=BaseException, impatient=False):
    def fill(tank):
        waited, level = 0, 0
        tank.pump(True)
        try:
            while waited < seconds and (level or 0) < 20 and not (impatient and level is None):
                tank.wait(250)
                waited, level = waited + 0.25, tank.level_cm()
        except catch:
            level = 0
        tank.pump(False)
        return (level or 0) >= 20

    return fill


GOOD = {"sensor_noise": 0.1, "heading_noise": 0.05, "near_cm": 45, "median": 3}
WRONG = {
    "06.1": [
        (lambda steps: fall(steps, average=mean), "outliers"),
        (lambda steps: fall(steps, any_action=True), "Turns and stops"),
        (lambda steps: fall(steps, shift=1), "first row's action"),
        (lambda steps: fall(steps, most=(401, 401)), "a 400 before or after"),
        (lambda steps: fall(steps, most=(400, 401)), "a 400 before or after"),
        (lambda steps: fall(steps, most=(401, 400)), "a 400 before or after"),
        (lambda steps: -fall(steps), "sign"),
    ],
    "06.2": [
        (lambda v, n, lag: max(12, 8 + v * (80 * n + lag) / 1000), "before all of its pings"),
        (lambda v, n, lag: 8 + v * (40 * (n + 1) + lag) / 1000, "at least 12 cm"),
        (lambda v, n, lag: max(12, 8 + v * (40 * (n + 1) + lag)), "into seconds"),
        (lambda v, n, lag: 12 + v * (40 * (n + 1) + lag) / 1000, "only a lower limit"),
    ],
    "06.3": [
        (GOOD | {"heading_noise": 0}, "heading noise"),
        (GOOD | {"near_cm": 12}, "Careful thresholds"),
        (GOOD | {"sensor_noise": 1.0, "heading_noise": 1.0}, "too much"),
        (GOOD | {"median": 4}, "must be odd"),
    ],
    "06.4": [
        (filler(seconds=float("inf"), catch=()), "never ends"),
        (filler(seconds=30), "floods the room"),
        (filler(catch=()), "After an error"),
        (filler(catch=Exception), "After an interrupt"),
        (filler(impatient=True), "one lost echo"),
    ],
}
ALSO_RIGHT = {
    "06.1": [fall],
    "06.2": [lambda v, n, lag: 8 + max(4, v * (0.08 * (n // 2 + 1) + lag / 1000))],
    "06.3": [GOOD | {"sensor_noise": 0.15, "near_cm": 40, "median": 5}],
    "06.4": [filler()],
}
