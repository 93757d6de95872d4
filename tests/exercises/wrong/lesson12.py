import numpy as np


def learner(order=reversed, ends=True):
    def learn(values, states, actions, rewards, alpha, gamma):
        for i in order(range(len(actions))):
            onward = 0 if ends and i == len(actions) - 1 else max(values[states[i + 1]])
            old = values[states[i], actions[i]]
            values[states[i], actions[i]] = old + alpha * (rewards[i] + gamma * onward - old)
        return values

    return learn


def grid_fit(cost, count=60):
    def fit(power, logged):
        axes = np.meshgrid(np.linspace(0.2, 2, count), np.linspace(0.01, 0.1, count))
        heating, cooling = (axis.ravel() for axis in axes)
        now, total = 20, 0
        for used, reading in zip(power, logged, strict=True):
            now = now + heating * used - cooling * (now - 20)
            total = total + cost(now - reading)
        return heating[total.argmin()], cooling[total.argmin()]

    return fit


def replayer(alphas, keep=1):
    def learn(values, transitions, gamma):
        values = values * keep
        for alpha in alphas:
            for s, a, r, after in transitions:
                future = 0 if after is None else values[after].max()
                values[s, a] += alpha * (r + gamma * future - values[s, a])
        return values

    return learn


WRONG = {
    "12.4": [
        (grid_fit(np.square), "readings of 150"),
        (grid_fit(np.abs, 5), "finely enough"),
        (lambda power, logged: (1, 0.05), "sound wire"),
    ],
    "12.5": [
        (replayer([0.3]), "more passes"),
        (replayer([0.3] * 200), "end small"),
        (replayer([0.01] * 2000, keep=0), "never tried"),
    ],
    "12.1": [
        (lambda im, log, cap: abs(im - log).mean(1), "swamps"),
        (lambda im, log, cap: abs(im - log).mean(1).clip(max=cap), "caps the mean"),
        (lambda im, log, cap: (im - log).clip(max=cap).mean(1), "cancel"),
        (lambda im, log, cap: abs(im - log).clip(max=cap).mean(), "each guess"),
    ],
    "12.2": [(learner(order=list), "backwards"), (learner(ends=False), "Nothing follows")],
}
ALSO_RIGHT = {
    "12.4": [grid_fit(np.abs), grid_fit(lambda miss: np.minimum(abs(miss), 10))],
    "12.5": [replayer([0.01] * 2000)],
    "12.1": [lambda im, log, cap: [np.mean([min(abs(d), cap) for d in row - log]) for row in im]],
    "12.2": [learner()],
}
