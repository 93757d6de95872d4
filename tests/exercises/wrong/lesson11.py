import numpy as np


def components(demos):
    values, vectors = np.linalg.eigh(np.cov(demos.T))
    return demos.mean(axis=0), vectors.T[::-1], values[::-1] / values.sum()


def cleaner(count=None, centre=1):
    def answer(demos, recording):
        mean, directions, shares = components(demos)
        kept = directions[: count or np.searchsorted(np.cumsum(shares), 0.95) + 1]
        return mean + kept.T @ kept @ (recording - centre * mean)

    return answer


def finisher(count=3, centre=1, invert=np.linalg.pinv):
    def answer(demos, beginning):
        (mean, directions, _), seen = components(demos), len(beginning)
        weights = (beginning - centre * mean[:seen]) @ invert(directions[:count, :seen])
        return [*beginning, *(mean + weights @ directions[:count])[seen:]]

    return answer


def nearest(demos, beginning):
    return demos[((demos[:, : len(beginning)] - beginning) ** 2).sum(axis=1).argmin()]


def from_speeds(speeds):
    return 100 * np.cumsum([0, *speeds]) / np.sum(speeds)


TIME = np.linspace(0, 1, 41)
MIDDLES = (TIME[1:] + TIME[:-1]) / 2

WRONG = {
    "11.4": [
        (cleaner(centre=0), "Take the mean off"),
        (cleaner(count=2), "enough directions"),
        (cleaner(count=5), "Keep fewer"),
        (lambda demos, recording: recording, "Keep fewer"),
        (lambda demos, recording: demos.mean(axis=0), "comes back bent"),
        (lambda demos, recording: recording[:3], "60 angles"),
    ],
    "11.5": [
        (lambda: 100 * TIME, "speed jump"),
        (lambda: from_speeds(np.minimum(MIDDLES, 1 - MIDDLES)), "Round the corners"),
        (lambda: 50 - 50 * np.cos(np.pi * TIME), "Round the corners"),
        (lambda: np.linspace(0, 100, 40), "41 positions"),
        (lambda: TIME, "end at 100"),
    ],
    "11.6": [
        (finisher(centre=0), "less its mean"),
        (finisher(invert=np.transpose), "Fit the weights"),
        (finisher(count=29), "fit the noise"),
        (nearest, "instead of copying"),
        (lambda demos, beginning: beginning, "all 60"),
    ],
}
ALSO_RIGHT = {
    "11.4": [cleaner()],
    "11.6": [finisher()],
    "11.5": [
        lambda: list(from_speeds(np.sin(np.pi * MIDDLES) ** 2)),
        lambda: 100 * (10 * TIME**3 - 15 * TIME**4 + 6 * TIME**5),
    ],
}
