TURN = "            angle = angle + turning * dt\n"
RECORD = "            trail.append((east, north))\n"
RIGHT = {
    "my_simulate": [
        (TURN, "", RECORD, TURN + RECORD),
        ("right * (1 + mismatch)", "right + mismatch * right"),
    ]
}
WRONG = {
    "my_simulate": {
        "mean of the wheels": ("(left + right) / 2", "left + right / 2"),
        "East goes with": ("dt * np.cos(angle)", "dt * np.sin(angle)"),
        "turns the wrong way": ("(right - left)", "(left - right)"),
        "to the old angle": ("angle + turning * dt", "turning * dt"),
        "1 + mismatch": ("right * (1 + mismatch)", "right + mismatch"),
    }
}
