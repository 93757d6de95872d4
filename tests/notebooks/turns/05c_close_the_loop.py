RIGHT = {
    "my_steer": [
        ("max(-0.3, min(0.3, turn))", "np.clip(turn, -0.3, 0.3)"),
        ('memory["corner_s"] + 3', "seen.t_s + 3"),
    ]
}
WRONG = {
    "my_steer": {
        "sign is wrong": ("-gain * error", "gain * error"),
        "not `seen.heading`": ("seen.heading_deg", "seen.heading"),
        "Use `gain`": ("-gain * error", "-0.02 * error"),
        "give it to the other": ("0.6 + turn", "0.6"),
        "limit is 0.3": ("max(-0.3, min(0.3, turn))", "min(0.3, turn)"),
        "Each corner adds 90": ('memory["wanted"] + 90', "90"),
        "3 to `corner_s`": ('memory["corner_s"] + 3', "3"),
    }
}
