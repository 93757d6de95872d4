def error(left, right, memory, always=False, first=0):
    seen = left > 0.3 or right > 0.3
    side = memory.get("side", first)
    if seen or (always and memory):
        memory["side"] = 1 if left > right else -1
    return left - right if seen else side


def referee(truth, memory, size=abs, grace_s=2, time_first=False):
    miss = size(truth.ahead_cm - 25)
    lost = truth.t_s > grace_s and miss > 10 and not (time_first and truth.time_up)
    return -miss, "lost the leader" if lost else "success" if truth.time_up else None


def miss(seen):
    return seen.sonar_cm - 25 if seen.sonar_cm < 80 else 0


def proportional(gain, lowest=-1):
    return lambda seen, memory: [min(max(gain * miss(seen), lowest), 1)] * 2


def on_or_off(seen, memory):
    duty = 0.6 * ((miss(seen) > 2) - (miss(seen) < -2))
    return duty, duty


WRONG = {
    "06c.1": [
        (lambda left, right, memory: left - right, "return 0"),
        (lambda *given: error(*given, always=True), "only while the tape is in sight"),
        (lambda *given: error(*given, first=1), "return 0"),
    ],
    "06c.2": [
        (lambda *given: referee(*given, size=float), "either side"),
        (lambda *given: referee(*given, grace_s=0), "2 seconds"),
        (lambda *given: referee(*given, time_first=True), "failure first"),
    ],
    "06c.3": [
        (proportional(0.02), "dead zone"),
        (proportional(0.12, lowest=0), "reverse too"),
        (proportional(0), "still wall"),
    ],
}
ALSO_RIGHT = {"06c.1": [error], "06c.2": [referee], "06c.3": [on_or_off, proportional(0.1)]}
