import io
import pickle
from inspect import signature

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

from course_lib import GridWorld, evaluate, views
from course_lib.views.chart_data import Bars, Lines
from course_lib.views.shapes import Label, Shape

matplotlib.use("agg")
LINES = {"a": ([0, 1, 2], [[1, 2, 3], [3, 4, 5]]), "b": ([0, 2], [5, 0])}


def has_colour(picture, colour):
    return (views.beside(picture).pixels() == colour).all(axis=2).any()


def red_figure(make=Figure):
    figure = make(figsize=(2, 1))
    figure.add_subplot(facecolor="red", title="mine")
    return figure


@pytest.mark.parametrize("level", [0, 3, 8, 50])
@pytest.mark.parametrize("x", [1, 10])
def test_no_curve_runs_through_the_label_of_a_mark(level, x):
    series, options = {"": ([0, 10], [level] * 2)}, {"y_range": (0, 100), "marks": {"here": x}}
    chart = views.live_lines(series, **options)
    (label,) = (item for item in chart.items if isinstance(item, Label) and item.text == "here")
    (curve,) = (item for item in chart.items if isinstance(item, Shape) and item.width == 2)
    assert abs(label.y - curve.points[0][1]) >= 8
    (figure := views.line_chart(series, **options)).draw_without_rendering()
    box = figure.axes[0].texts[0].get_window_extent()
    assert not box.y0 < figure.axes[0].transData.transform((x, level))[1] < box.y1


def test_a_live_line_breaks_where_a_reading_is_missing():
    chart = views.live_lines({"cm": (range(6), [1, 2, np.nan, 4, 5, 6])})
    pieces = [item for item in chart.items if isinstance(item, Shape) and item.width == 2]
    assert [len(piece.points) for piece in pieces] == [2, 3]


def test_a_chart_is_a_figure_that_holds_the_data(naive):
    chart = views.line_chart(LINES, x_label="cm")
    assert type(chart) is Figure and chart.axes[0].get_xlabel() == "cm"
    assert chart.axes[0].lines[0].get_ydata().tolist() == [2, 3, 4]
    bars = views.bar_chart({"one": 40, "seeds": [10, 30], "test": evaluate(naive, GridWorld())})
    assert [bar.get_width() for bar in bars.axes[0].patches] == [40, 20, 100]
    assert isinstance(views.learning_curve([naive]), Figure)
    assert plt.get_fignums() == [] and matplotlib.rcParams["font.size"] == 10


def test_a_learners_change_shows_everywhere(tmp_path):
    chart = views.line_chart(LINES)
    assert not has_colour(chart, (255, 0, 0))
    chart.axes[0].set_facecolor("red")
    chart.savefig(tmp_path / "chart.png")
    assert has_colour(chart, (255, 0, 0))
    assert (np.array(Image.open(tmp_path / "chart.png"))[..., :3] == (255, 0, 0)).all(2).any()
    assert pickle.loads(pickle.dumps(chart))._repr_mimebundle_() == chart._repr_mimebundle_()


def test_a_chart_shows_itself_at_its_size_with_alt_text_and_text_stays_text():
    shown = views.bar_chart({"$a_$ <b>": 1}, title="T", width=400)._repr_mimebundle_()
    assert Image.open(io.BytesIO(shown["image/png"])).size == (400, 106)
    assert 'alt="T: $a_$ &lt;b&gt; 1"' in shown["text/html"]


@pytest.mark.parametrize(("chart", "data"), [(views.line_chart, Lines), (views.bar_chart, Bars)])
def test_a_live_chart_takes_the_same_options_with_the_same_defaults(chart, data):
    figure, live = (
        [(p.name, p.default) for p in signature(f).parameters.values()] for f in (chart, data)
    )
    assert figure == [*live, ("ax", None)]


def test_where_nothing_is_a_success_the_learning_curve_shows_the_return(naive):
    assert (
        views.learning_curve(naive).axes[0].lines[0].get_ydata()[-1]
        == 100 * naive.successes[-15:].mean()
    )
    naive.successes = naive.successes[:0]
    (axes,) = views.learning_curve(naive).axes
    assert axes.get_ylabel() == "mean return"
    assert axes.lines[0].get_ydata()[-1] == pytest.approx(naive.returns[-15:].mean())


def test_charts_draw_into_a_learners_axes():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert views.line_chart(LINES, ax=left) is views.bar_chart({"a": 1}, ax=right) is figure
    assert len(left.lines) == 2 and len(right.patches) == 1


@pytest.mark.parametrize("layout", [views.beside, views.above])
@pytest.mark.parametrize("part", [lambda f: f, lambda f: f.axes[0]], ids=["figure", "axes"])
def test_any_figure_can_be_laid_out(layout, part):
    both = layout(views.caption("hi", width=100), part(red_figure(plt.figure)))
    assert has_colour(both, (255, 0, 0)) and "mine" in both.title and "<image" in both.svg()
    assert plt.get_fignums() == []
    with pytest.raises(ValueError, match="matplotlib figure"):
        layout([1, 2])


def test_a_chart_is_a_figure_in_a_panel_too_and_a_live_one_is_svg():
    made = {}

    def draw(kind):
        made[kind] = red_figure(plt.figure) if kind == "own" else getattr(views, kind)(LINES)
        return made[kind]

    panel = views.Panel(draw, kind=views.choice("Kind", ["live_lines", "line_chart", "own"]))
    assert "<polyline" in panel.picture.svg() and "<image" not in panel.picture.svg()
    panel.controls["kind"].value = "line_chart"
    assert type(made["line_chart"]) is Figure and "<image" in panel.picture.svg()
    panel.controls["kind"].value = "own"
    assert has_colour(panel.picture, (255, 0, 0)) and plt.get_fignums() == []


def test_the_style_serves_a_learners_own_plot():
    with plt.style.context(views.STYLE):
        (line,) = Figure().add_subplot().plot([0, 1])
    assert line.get_color() == views.palette.BLUE


def test_mismatched_series_are_named():
    with pytest.raises(ValueError, match="'b' has x of shape"):
        views.line_chart({"b": ([0, 1], [1, 2, 3])})
