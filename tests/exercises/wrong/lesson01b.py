import numpy as np

WRONG = {
    "01b.1": [
        (lambda first, last, n: last ** (1 / n), "starts at `first`"),
        (lambda first, last, n: 1 - (first - last) / n, "multiplied by the decay"),
        (lambda first, last, n: (first / last) ** (1 / n), "does not shrink"),
    ],
    "01b.2": [
        (lambda values, tries, bonus: values.argmax(), "An untried action"),
        (lambda values, tries, bonus: (values + bonus / (1 + tries)).argmax(), "square root"),
        (lambda values, tries, bonus: tries.argmin(), "should have faded"),
    ],
    "01b.3": [
        (lambda before, after: max(before - after, 0), "round trip"),
        (lambda before, after: np.sign(before - after), "round trip"),
        (lambda before, after: 100 / (1 + after), "park there"),
        (lambda before, after: -1, "should pay"),
    ],
}
ALSO_RIGHT = {
    "01b.1": [lambda first, last, n: np.exp(np.log(last / first) / n)],
    "01b.2": [lambda values, tries, bonus: np.argsort(values + bonus * (tries + 1.0) ** -0.5)[-1]],
    "01b.3": [lambda a, b: (a - b) / 10 - 0.1, lambda a, b: np.log((1 + a) / (1 + b))],
}
