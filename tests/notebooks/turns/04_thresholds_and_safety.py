RIGHT = {
    "my_filter": [("np.median(distances)", "sorted(distances)[len(distances) // 2]")],
    "my_shield": [("distance_cm < 8", "not distance_cm >= 8")],
}
WRONG = {
    "my_filter": {
        "Take the median": ("np.median", "np.mean"),
        "counts as 400": ("400 if ping == -1 else ping", "ping"),
        "only the last": ("pings[-window:]", "pings[:window]"),
    },
    "my_shield": {
        "crash or park": ('return "turn_right"', 'return "stop"'),
        "only driving forward": ('action == "forward" and ', ""),
        "From 8 cm up": ("< 8", "<= 8"),
    },
}
