"""Prints the line follower's tables for docs/own-code.md: a network beside a tuned PD.

python tools/line_figures.py [--seeds 5] [--runs 40] [--direct] [TABLE ...]

Each policy is trained on the twin once a seed, and then tested on `--runs` unseen tracks and
ordinary days. MuJoCo's figures go through the firmware on a virtual Pico, unless `--direct`.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from course_lib import Drive, Kit, evaluate, pico, train_network, tune
from course_lib.learning.runs import percent, wilson_interval

TEST_SEED = 1000  # tracks and robots that nobody looked at while the search was being made
START = {"speed": 0.6, "kp": 0.5, "kd": 0.5, "brake": 0.3}
WORLDS = {
    "BurgerBot": Drive(kit=Kit(board="burgerbot-v3", line="analog")),
    "2WD": Drive(kit=Kit.preset("2wd", line="analog")),
    "XRP": Drive(kit=Kit.preset("xrp")),
}
TRAINED_ON = {
    "an ideal 2WD": [WORLDS["2WD"].but(flaws=[])],
    "randomized 2WDs": [WORLDS["2WD"]],
    "all three kits": list(WORLDS.values()),
}
POLICIES = ("Tuned PD", "Network")
# Each row is a policy, what it was trained on and the kit that it is tested on.
TABLES = {
    "targets": [(policy, "randomized 2WDs", "2WD") for policy in POLICIES],
    "kits": [(policy, "all three kits", kit) for kit in WORLDS for policy in POLICIES],
    "variants": [
        *((policy, "an ideal 2WD", "2WD") for policy in POLICIES),
        ("Network, no history", "randomized 2WDs", "2WD"),
        ("Network, int8", "randomized 2WDs", "2WD"),
    ],
}


def pd(speed: float, kp: float, kd: float, brake: float) -> Callable[..., tuple[float, float]]:
    def follow(seen: Any, memory: dict) -> tuple[float, float]:
        error = seen.line[0] - seen.line[-1]
        turn = kp * error + kd * (error - memory.get("error", error))
        memory["error"] = error
        ahead = speed - brake * abs(error)
        return ahead - turn, ahead + turn

    return follow


@cache
def trained(policy: str, on: str, seed: int) -> Any:
    if policy == "Tuned PD":
        return pd(**tune(pd, TRAINED_ON[on], START, seed))
    if policy == "Network, int8":
        return trained("Network", on, seed).but(int8=True)
    return train_network(TRAINED_ON[on], 1 if policy == "Network, no history" else 4, seed)


def summary(results: list[Any]) -> str:
    successes = np.concatenate([result.successes for result in results])
    low, high = wilson_interval(int(successes.sum()), len(successes))
    worst = min(result.success_rate for result in results)
    return (
        f"{percent(successes.mean())} ({low:.0%} to {high:.0%}; worst seed {percent(worst)}) | "
        f"{np.mean([result.mean_return for result in results]):.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--runs", type=int, default=40, help="for each seed")
    parser.add_argument("--direct", action="store_true", help="skip the virtual Pico")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()}")
    score: Any = evaluate if options.direct else pico.score
    for name in options.tables or TABLES:
        how = "directly" if options.direct else "through the firmware"
        print(f"\n{name}: {options.seeds} seeds of {options.runs} simulated runs, MuJoCo {how}\n")
        print(
            "| Policy | Trained on | Kit | Twin | Return | MuJoCo | Return |\n" + "|---" * 7 + "|"
        )
        for policy, on, kit in TABLES[name]:
            tests = (evaluate, WORLDS[kit]), (score, WORLDS[kit].but(simulator="mujoco"))
            cells = (
                summary(
                    [
                        test(trained(policy, on, s), world, options.runs, TEST_SEED + s)
                        for s in range(options.seeds)
                    ]
                )
                for test, world in tests
            )
            print(f"| {policy} | {on} | {kit} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
