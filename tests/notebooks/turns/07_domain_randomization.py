MASS = "1.0 + width * rng.uniform(-0.2, 0.2, count)"
RIGHT = {"my_fleet": [(MASS, "rng.uniform(1 - 0.2 * width, 1 + 0.2 * width, count)")]}
WRONG = {
    "my_fleet": {
        "one for each drone": (MASS, "1.0 + width * rng.uniform(-0.2, 0.2)"),
        "only the random part": (MASS, "width * rng.uniform(0.8, 1.2, count)"),
        "See the table": ("-0.06, 0.06", "-0.03, 0.03"),
        "its own draw": (MASS, "1 + width * np.random.default_rng(seed).uniform(-0.2, 0.2, count)"),
    }
}
