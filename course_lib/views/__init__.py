"""Pictures and live panels. No learning happens here."""

from importlib import import_module
from typing import TYPE_CHECKING

from course_lib.views import palette
from course_lib.views.canvas import Picture, above, beside, caption
from course_lib.views.chart_data import mean_interval
from course_lib.views.charts import bar_chart, learning_curve, line_chart
from course_lib.views.floor_picture import show_track
from course_lib.views.live_charts import live_bars, live_lines
from course_lib.views.log_picture import compare
from course_lib.views.map_picture import show_map, show_race, show_run, show_trails
from course_lib.views.palette import STYLE
from course_lib.views.table_picture import show_table

if TYPE_CHECKING:
    from course_lib.views.controls import choice, slider, switch
    from course_lib.views.panel import Panel
    from course_lib.views.room_panel import RoomPanel
    from course_lib.views.table_panel import TablePanel
    from course_lib.views.training_panel import TrainingPanel

__all__ = [
    "STYLE",
    "Panel",
    "Picture",
    "RoomPanel",
    "TablePanel",
    "TrainingPanel",
    "above",
    "bar_chart",
    "beside",
    "caption",
    "choice",
    "compare",
    "learning_curve",
    "line_chart",
    "live_bars",
    "live_lines",
    "mean_interval",
    "palette",
    "show_map",
    "show_race",
    "show_run",
    "show_table",
    "show_track",
    "show_trails",
    "slider",
    "switch",
]


def __getattr__(name: str) -> object:
    """Panels load when first used, because ipywidgets brings all of IPython with it."""
    if name in __all__:
        for module in ("controls", "panel", "table_panel", "room_panel", "training_panel"):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
