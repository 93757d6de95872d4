import numpy as np


def from_log(passes=200, alpha=0.2, future=np.max, minds_endings=True, fixed_gamma=None):
    def learn(log, n_states, n_actions, gamma):
        q = np.zeros((n_states, n_actions))
        for state, action, reward, after, ended in log * passes:
            onward = 0 if ended and minds_endings else future(q[after])
            q[state, action] += alpha * (
                reward + (fixed_gamma or gamma) * onward - q[state, action]
            )
        return q

    return learn


WRONG = {
    "01.1": [
        (lambda old, r, best, a, g: old + a * (r + best - old), "Discount it"),
        (lambda old, r, best, a, g: old + a * (r + g * best), "Subtract `old`"),
        (lambda old, r, best, a, g: a * (r + g * best - old), "Add it to `old`"),
        (lambda old, r, best, a, g: None, "`return` missing"),
    ],
    "01.2": [
        (lambda v, e, rng: rng.integers(4) if rng.random() > e else v.argmax(), "backwards"),
        (lambda v, e, rng: rng.integers(3) if rng.random() < e else v.argmax(), "never tried"),
        (lambda v, e, rng: v.max(), "not its Q-value"),
    ],
    "01.3": [
        ({"goal": 5, "crash": -1, "forward": -2, "other": -2}, "Crashing is still cheaper"),
        ({"goal": 5, "crash": -100, "forward": -2, "other": 0}, "stay put"),
        ({"goal": 50, "crash": -10, "forward": 1, "other": -0.1}, "below zero"),
        ({"goal": 50, "crash": -10, "forward": -0.1, "other": 0}, "learn to wait"),
        ({"goal": 500, "crash": -1, "forward": -2, "other": -2}, "learn to crash"),
    ],
    "01.4": [
        (from_log(passes=1), "more times"),
        (from_log(minds_endings=False), "Did you use `ended`"),
        (from_log(future=np.mean), "driver's later blunders"),
        (from_log(fixed_gamma=0.9), "given `gamma`"),
        (lambda log, n_states, n_actions, gamma: np.zeros(n_states), "a row a state"),
    ],
}
ALSO_RIGHT = {
    "01.1": [lambda old, r, best, a, g: (1 - a) * old + a * (r + g * best)],
    "01.2": [lambda v, e, rng: rng.choice(4, p=e / 4 + (1 - e) * (np.arange(4) == v.argmax()))],
    "01.3": [
        {"goal": 1000, "crash": -50, "forward": -2, "other": -2},
        {"goal": 50, "crash": -10, "forward": -1, "other": -1},
    ],
    "01.4": [from_log(), from_log(passes=20, alpha=1)],
}
