"""A small network's forward pass, from the last few readings to two duties.

`weights` is one flat sequence of floats or of int8: layer by layer and unit by unit, a unit's
weights and then its bias. A layer's numbers are multiplied by its scale.
"""

from math import tanh

from .pilot import READINGS

MAX_LAYERS = 4
MAX_UNITS = 64  # in any layer, the inputs included


class Perceptron:
    def __init__(self) -> None:
        self.inputs = 0  # readings taken in each period
        self.slots = [0] * READINGS  # where each of those is in the pilot's readings
        self.gains = [0.0] * READINGS  # and what it is multiplied by
        self.layers = 0
        self.sizes = [0] * (MAX_LAYERS + 1)  # the first is `inputs` times the history
        self.scales = [1.0] * MAX_LAYERS
        self.relu = False  # otherwise the hidden units are tanh
        self.units = [0.0]  # as many as all the sizes, from the history to the two duties


def forward(
    net: Perceptron, weights: list[float], readings: list[float], first: bool
) -> tuple[float, float]:
    """The history runs from oldest to newest. A run's `first` readings fill all of it."""
    units, inputs, size = net.units, net.inputs, net.sizes[0]
    for i in range(size):
        if first or i >= size - inputs:
            units[i] = readings[net.slots[i % inputs]] * net.gains[i % inputs]
        else:
            units[i] = units[i + inputs]
    at = start = 0
    for layer in range(net.layers):
        end = start + net.sizes[layer]
        for unit in range(end, end + net.sizes[layer + 1]):
            total = 0.0
            for i in range(start, end):
                total += weights[at] * units[i]
                at += 1
            total = (total + weights[at]) * net.scales[layer]
            at += 1
            if layer < net.layers - 1:
                total = max(total, 0.0) if net.relu else tanh(total)
            units[unit] = total
        start = end
    return units[start], units[start + 1]
