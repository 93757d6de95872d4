from itertools import combinations

import numpy as np


def equal_shares(trial, members, budget):
    return np.argmax([sum(trial(m) for _ in range(budget // members)) for m in range(members)])


def first_win(trial, members, budget):
    return next((m for m in range(members) if trial(m)), 0)


def longest_streak(trial, members, budget):
    streaks, member, streak = np.zeros(members), 0, 0
    for _ in range(budget):
        if trial(member):
            streak += 1
            streaks[member] = max(streaks[member], streak)
        else:
            member, streak = (member + 1) % members, 0
    return streaks.argmax()


def equal_walks(walk, gaits, budget):
    return np.argmax([sum(walk(g) for _ in range(budget // gaits)) for g in range(gaits)])


def always_the_leader(walk, gaits, budget):
    seen = [[walk(g)] for g in range(gaits)]
    for _ in range(budget - gaits):
        leader = np.argmax([sum(s) / len(s) for s in seen])
        seen[leader].append(walk(leader))
    return np.argmax([sum(s) / len(s) for s in seen])


def heats_and_a_final(walk, gaits, budget):
    totals = np.array([walk(g) + walk(g) for g in range(gaits)])
    finalists, each = np.argsort(-totals)[:4], (budget - 2 * gaits) // 4
    return max(finalists, key=lambda g: totals[g] + sum(walk(g) for _ in range(each)))


def every_combination(success, size):
    families = combinations(range(len(success)), size)
    return max(families, key=lambda family: success[list(family)].max(axis=0).sum())


WRONG = {
    "10.4": [
        (equal_walks, "might still be the best"),
        (always_the_leader, "second chance"),
        (lambda walk, gaits, budget: 0, "level ground"),
        (lambda walk, gaits, budget: equal_walks(walk, gaits, 2 * budget), "its budget"),
    ],
    "10.5": [
        (lambda success, size: np.argsort(-success.mean(axis=1))[:size], "same floors"),
        (lambda success, size: np.argsort(-success.max(axis=1))[:size], "the best choice"),
        (lambda success, size: list(range(len(success))), "different policies"),
    ],
    "10.1": [
        (equal_shares, "testing the leader again"),
        (first_win, "testing the leader again"),
        (lambda trial, members, budget: 0, "it was missed"),
        (lambda trial, members, budget: equal_shares(trial, members, 9 * budget), "its budget"),
    ],
}
ALSO_RIGHT = {
    "10.4": [heats_and_a_final],
    "10.5": [every_combination],
    "10.1": [longest_streak],
}
