"""The pictures of comparisons and reviews, as SVG."""

import io
import warnings
from collections.abc import Collection, Mapping
from math import ceil

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rulekit.analysis.comparison import Difference
from rulekit.analysis.statistics import Estimate
from rulekit.base.files import safe

# Text stays text, a `$` in a name is no formula, and the same figures give the same file.
_OPTIONS = {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "rulekit", "font.size": 10}
_WIDTH = 4.6
_COLORS = ("#555555", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES = ("-", "--", "-.", ":")


def _svg(figure: Figure) -> str:
    out = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        figure.savefig(out, format="svg", metadata={"Date": None}, facecolor="white")
    return out.getvalue()


def _short(name: str) -> str:
    return safe(name if len(name) <= 26 else f"...{name[-23:]}")


def _style_axes(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(4))


def intervals(
    panels: Mapping[str, tuple[Mapping[str, Difference], bool]], across: int = 1, is_one_scale: bool = False
) -> str:
    """Plot differences with their intervals. A filled dot marks one that is statistically significant.

    `panels` maps each title to the variants' differences, and to whether they are percentages.
    """
    with matplotlib.rc_context(_OPTIONS):  # type: ignore[arg-type]
        rows = max(len(differences) for differences, _ in panels.values())
        down = ceil(len(panels) / across)
        figure = Figure((_WIDTH * across, down * (0.7 + 0.28 * rows)), layout="constrained")
        for place, (title, (differences, percent)) in enumerate(panels.items(), 1):
            first = figure.axes[0] if is_one_scale and figure.axes else None
            axes = figure.add_subplot(down, across, place, sharex=first)
            axes.axvline(0, color="#999", linewidth=0.8)
            for at, each in enumerate(differences.values()):
                _draw_interval(axes, at, each, each.found)
            _name_rows(axes, differences)
            _style_axes(axes, title)
            if percent:
                axes.xaxis.set_major_formatter(PercentFormatter(1))
        return _svg(figure)


def shares(title: str, figures: Mapping[str, Estimate], fair: float) -> str:
    """Plot shares with their intervals, and a dashed line at the `fair` share."""
    with matplotlib.rc_context(_OPTIONS):  # type: ignore[arg-type]
        figure = Figure((_WIDTH, 0.7 + 0.26 * len(figures)), layout="constrained")
        axes = figure.add_subplot()
        axes.axvline(fair, color="#999", linewidth=0.8, linestyle="--")
        for at, each in enumerate(figures.values()):
            _draw_interval(axes, at, each, is_filled=True)
        _name_rows(axes, figures)
        _style_axes(axes, title)
        axes.set_xlim(-0.03, 1.03)
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        return _svg(figure)


def _draw_interval(axes: Axes, row: int, figure: Estimate, is_filled: bool) -> None:
    axes.plot([figure.low or 0, figure.high or 0], [row, row], color=_COLORS[1], linewidth=2)
    axes.plot(figure.mean, row, "o", color=_COLORS[1], markerfacecolor=_COLORS[1] if is_filled else "white")


def _name_rows(axes: Axes, names: Collection[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(_short, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)


def distribution(title: str, counts: Mapping[str, Mapping[int, int]]) -> str:
    """Plot one histogram for each name in `counts`, all on the same axes."""
    with matplotlib.rc_context(_OPTIONS):  # type: ignore[arg-type]
        figure = Figure((_WIDTH, 2.4 + 0.2 * len(counts)), layout="constrained")
        axes = figure.add_subplot()
        values = [value for each in counts.values() for value in each]
        step = (max(values) - min(values)) // 30 + 1
        bins = [edge - 0.5 for edge in range(min(values), max(values) + step + 1, step)]
        lines = []
        for at, each in enumerate(counts.values()):
            weights = [count / sum(each.values()) for count in each.values()]
            style = {"color": _COLORS[at % len(_COLORS)], "linestyle": _DASHES[at % len(_DASHES)], "linewidth": 1.5}
            axes.hist(list(each), bins, weights=weights, histtype="step", **style)  # type: ignore[arg-type]
            lines += axes.plot([], [], **style)  # type: ignore[arg-type]
        _style_axes(axes, title)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(lines, [f" {_short(name)}" for name in counts], loc="outside lower left", frameon=False)
        return _svg(figure)
