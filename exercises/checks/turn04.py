"""The checks of lesson 04's two "Your turn" cells."""

from typing import Any

from course_lib.grading import plain, require

MEDIAN = "Take the median, the middle one in order of size."
LOST = "A ping of -1 counts as 400 cm."
NEWEST = "Use only the last `window` pings."
READINGS = (
    ([48, 46, 172], 3, 48, MEDIAN),
    ([30, 90.5, 31.5], 3, 31.5, MEDIAN),
    ([48, 46, -1], 3, 48, LOST),
    ([-1, 50, -1], 3, 400, LOST),
    ([90, 80, 70, 48, 46, 44], 3, 46, NEWEST),
    ([90, 80, 70], 1, 70, NEWEST),
    ([5, 5, 10, 20, 30, 40, 50, 60, 70], 7, 40, NEWEST),
    ([25], 7, 25, "At the start there are fewer pings than the window holds. Use them all."),
)


def takes_the_median(filtered: Any) -> None:
    for pings, window, wanted, slip in READINGS:
        given = list(pings)
        got = plain(filtered(given, window), float)
        case = f"`my_filter({pings}, {window})` gave {got:g}, and should give {wanted}."
        require(abs(got - wanted) < 1e-6, f"{case} {slip}")
        require(given == pings, "Leave `pings` as it was. The robot needs them in their order.")
    got = plain(filtered([40, 50], 7), float)
    require(40 <= got <= 50, f"The median of 40 and 50 lies from 40 to 50. Yours is {got:g}.")


def forbids_only_forward(shield: Any) -> None:
    for action in ("forward", "turn_left", "turn_right", "stop"):
        for cm in (50, 5, 7.9, 8, 0, 400):
            wanted, why = action, "The rule forbids only driving forward, so return `action`."
            if action == "forward" and cm < 8:
                wanted, why = "turn_right", "Under 8 cm it must turn, or it would crash or park."
            elif action == "forward":
                why = "From 8 cm up, the action goes through."
            got = plain(shield(action, cm), str)
            require(
                got == wanted,
                f'`my_shield("{action}", {cm})` gave "{got}", and should give "{wanted}". {why}',
            )


CHECKS = {"my_filter": takes_the_median, "my_shield": forbids_only_forward}
