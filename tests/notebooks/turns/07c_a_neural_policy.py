RIGHT = {
    "my_generation": [
        ("np.argsort(returns)[-6:]", "np.argsort(-returns)[:6]"),
        ("tried[best].mean(axis=0)", "weights + spread * sum(nudges[row] for row in best) / 6"),
    ]
}
WRONG = {
    "my_generation": {
        "the worst six": ("[-6:]", "[:6]"),
        "by `spread`": ("spread * nudges", "nudges"),
        "lie around `weights`": ("weights + spread", "spread"),
        "axis=0": ("mean(axis=0)", "mean()"),
        "six rows of `tried`": ("[-6:]", "[-2:]"),
    }
}
