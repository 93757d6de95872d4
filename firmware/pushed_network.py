"""A pushed network. Its weights are data, in `weights.bin`."""

from array import array

from brain.perceptron import Perceptron, forward
from brain.pilot import LINE, READINGS, Seen

NAMES = "t_s", "sonar_cm", "heading_deg", "turn_deg_s", "left_cm", "right_cm"


class Network:
    """It is called as in the notebook, and keeps its history in `memory` too."""

    def __init__(self, start: int, size: int, kind: str, fields: dict) -> None:
        self.fields, self.slots = fields, fields["slots"][: fields["inputs"]]
        self.readings = [0.0] * READINGS
        with open("weights.bin", "rb") as file:
            file.seek(start)
            self.weights: list = array(kind, file.read(size))  # type: ignore[assignment]

    def __call__(self, seen: Seen, memory: dict) -> tuple[float, float]:
        if first := self not in memory:
            memory[self] = Perceptron()
            for name, value in self.fields.items():
                setattr(memory[self], name, value)
        for at in self.slots:
            self.readings[at] = getattr(seen, NAMES[at]) if at < LINE else seen.line[at - LINE]
        left, right = forward(memory[self], self.weights, self.readings, first)
        return min(max(left, -1.0), 1.0), min(max(right, -1.0), 1.0)
