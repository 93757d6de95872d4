RIGHT = {
    "MyGrid": [
        ("(self.heading - 1) % 4", "[3, 0, 1, 2][self.heading]"),
        ('(50, True) if mark == "G" else (1, False)', '1.0 + 49 * (mark == "G"), mark == "G"'),
    ],
    "my_learn": [
        ("q[state].argmax()", "rng.choice(np.flatnonzero(q[state] == max(q[state])))"),
        (
            "+= alpha * (target - q[state, action])",
            "= (1 - alpha) * q[state][action] + alpha * target",
        ),
    ],
}
WRONG = {
    "MyGrid": {
        "After `reset`": ("0, 0, 1", "0, 0, 0"),
        "use `% 4`": ("(self.heading + 1) % 4", "self.heading + 1"),
        "After LEFT": ("self.heading - 1", "self.heading + 1"),
        "a crash, `ended` should be True": ("-10, True", "-10, False"),
        "the goal, the reward should be 50": ("(50, True)", "(51, True)"),
        "Yours is in row 0, column 0": ("self.row, self.col = row, col", "pass"),
    },
    "my_learn": {
        "Does `state` move on": ("state = next_state", "pass"),
        "Discount `best_next`": ("gamma * best_next", "best_next"),
        "target minus the old value": ("(target - q[state, action])", "target"),
        "nothing follows": ("0 if ended else ", ""),
        "could have gone on": ("0 if ended else", "0 if ended or timed_out else"),
        "when the episode is over": ("over = ended or timed_out", "over = ended"),
        "`max` gives the value": ("q[state].argmax()", "q[state].max()"),
        "largest next value": ("q[next_state].max()", "q[next_state].mean()"),
        "not the best in their row": ("q[state].argmax()", "q[state].argmin()"),
    },
}
