RIGHT = {"my_calibrate": [("(d_right / d_left - 1)", "(d_right - d_left) / d_left")]}
WRONG = {
    "my_calibrate": {
        "should give 0.04": ("d_right / d_left", "d_left / d_right"),
        "should give 15.75": ("d_right / 200", "200 / d_right"),
        "needs more time": ("1080 / degrees", "degrees / 1080"),
        "build on `now.trim`": ("now.trim + ", ""),
        "build on `now.speed_cm_s`": ("now.speed_cm_s", "21"),
    }
}
