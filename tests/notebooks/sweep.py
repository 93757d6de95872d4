"""Runs inside a notebook's kernel: moves every control of every panel to its ends."""

import re

from course_lib.views.panel import open_panels


def ends(control):
    if hasattr(control, "options"):
        return list(control._options_values)
    return [control.min, control.max] if hasattr(control, "min") else [False, True]


def drawn(panel, values):
    """What the eye sees, so without the description for screen readers."""
    panel.set(**values)
    svg = re.sub(r'aria-label="[^"]*"', "", panel.picture.svg())
    assert "nan," not in svg, values
    return svg


def moves(panel, values, name):
    return [values | {name: end} for end in ends(panel.controls[name]) if end != values[name]]


def changes(panel, values, before, name):
    return {drawn(panel, moved) for moved in moves(panel, values, name)} - {before}


def sweep_panel(panel):
    start = panel.values
    first = drawn(panel, start)
    for name in [name for name in panel.controls if not changes(panel, start, first, name)]:
        # It may matter only once another has moved, as a seed does once there is noise.
        others = (
            v for other in panel.controls if other != name for v in moves(panel, start, other)
        )
        assert any(changes(panel, values, drawn(panel, values), name) for values in others), (
            f"The control {name!r} changes nothing in {panel.picture!r}"
        )
    # A picture that differs every time would let a dead control pass.
    assert drawn(panel, start) == first, f"The same controls drew another {panel.picture!r}"


def sweep():
    for panel in open_panels:
        sweep_panel(panel)
    return len(open_panels)
