"""The check of lesson 05c's "Your turn"."""

from types import SimpleNamespace
from typing import Any

from course_lib.grading import plain, require


class _Seen(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"Use `seen.t_s` and `seen.heading_deg` here, and not `seen.{name}`.")


def steers(steer: Any) -> None:
    def duties(t_s: float, heading: float, memory: dict, *gain: float) -> tuple[float, float]:
        answer = steer(_Seen(t_s=t_s, heading_deg=heading), memory, *gain)
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        require(is_pair, "Return two duties, the left and the right, as in `return 0.6, 0.6`.")
        return plain(answer[0], float), plain(answer[1], float)

    def expect(case: str, got: tuple[float, float], turn: float, advice: str) -> None:
        left, right = 0.6 - turn, 0.6 + turn
        require(
            abs(got[0] - left) + abs(got[1] - right) < 1e-6,
            f"{case}, it gave duties of {got[0]:.3g} and {got[1]:.3g}, and should give {left:.3g} "
            f"and {right:.3g}. {advice}",
        )

    expect("With no error", duties(0, 0, {}), 0, "Both wheels cruise at 0.6.")
    got, case = duties(0, 5, {}), "At 5° too far left"
    if got[1] > got[0]:
        expect(case, got, -0.1, "A sign is wrong, so the robot turns further off.")
    expect(case, got, -0.1, "Take `turn` from one wheel, and give it to the other.")
    expect("At 2° too far right, with a gain of 0.05", duties(0, -2, {}, 0.05), 0.1, "Use `gain`.")
    for heading, turn in ((60, -0.3), (-60, 0.3)):
        advice = "The limit is 0.3 either way."
        expect(f"At a heading of {heading}°", duties(0, heading, {}), turn, advice)

    memory: dict = {}
    for tick in range(480):
        t_s, corners = tick / 40, (tick + 60) // 120
        advice = "Each corner adds 90 to the heading that you want, and 3 to `corner_s`."
        case = f"At {t_s:g} s and a heading of {90 * corners - 5}°"
        got = duties(t_s, 90 * corners - 5, memory)
        if tick % 120 != 60:  # on the very tick of a corner, either heading will do
            expect(case, got, 0.1, advice)


CHECKS = {"my_steer": steers}
