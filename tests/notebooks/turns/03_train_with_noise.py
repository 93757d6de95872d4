RIGHT = {
    "MyNoisyGrid": [
        ("rng.integers(3)", "rng.choice([0, 1, 2])"),
        ("rng.random() < self.noise", "rng.random() >= 1 - self.noise"),
    ]
}
WRONG = {
    "MyNoisyGrid": {
        "owns three numbers": ("pose * 3 + band", "pose + band"),
        "only the band": ("rng.integers(3)", "rng.integers(4)"),
        "any of the three": ("rng.integers(3)", "rng.integers(2)"),
        "randomness from": ("rng.integers(3)", "np.random.default_rng().integers(3)"),
    }
}
