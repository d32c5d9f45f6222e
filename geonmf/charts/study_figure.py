"""A study as a figure for a paper, drawn by matplotlib."""

import io
import math
from collections.abc import Sequence
from itertools import cycle
from os import PathLike
from typing import Any

import pandas as pd

from geonmf.charts.study_parts import method_colours, number
from geonmf.errors import InputError, real_number
from geonmf.methods import METHODS
from geonmf.study.design import AXES, KEY_COLUMNS
from geonmf.study.estimators import FLOOR
from geonmf.study.summary import (
    check_methods,
    means,
    measure_of,
    method_label,
    paired_differences,
    varied_parameters,
)
from geonmf.study.table import with_all_controls

try:
    from matplotlib import rc_context, ticker
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure
except ModuleNotFoundError as error:
    raise ImportError("This figure needs matplotlib: install geonmf's extra `paper`.") from error

COLUMN_WIDTH = 3.25  # inches, in a paper of two columns
MIN_PANEL_WIDTH = 1.6
LETTER_WIDTH = 0.052  # in the legend
MAX_PANELS = 12
# Their numbers share no factor, so that 55 methods differ in one or the other.
MARKERS = "os^vDPX*<>h"
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (2, 2)))
STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.columnspacing": 1,
    "legend.handlelength": 2.6,
    "legend.handletextpad": 0.4,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 0.9,
    "lines.markersize": 3.5,
    "lines.markeredgewidth": 0.3,
    "lines.markeredgecolor": "black",  # pale colours would fade in greyscale
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
}


class PaperFigure(Figure):
    """A matplotlib figure that keeps its style when saved, and shows in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """As matplotlib's: the file's name gives the format."""
        with rc_context(STYLE):
            super().savefig(*arguments, **options)

    def _repr_svg_(self) -> str:
        self.savefig(text := io.StringIO(), format="svg")
        return text.getvalue()


@rc_context(STYLE)
def study_figure(
    table: pd.DataFrame,
    x: str | None = None,
    *,
    measure: str = "error",
    methods: Sequence[str] | None = None,
    difference: Sequence[str] | None = None,
    log: bool = True,
    width: float = COLUMN_WIDTH,
    file: str | PathLike[str] | None = None,
) -> PaperFigure:
    r"""Each method's mean and standard error against `x`, with a panel for each other setting.

    This is what `geonmf.plot` draws for a sweep's table. Curves differ in marker and dashes, as
    well as in colour. The legend counts any failed runs, which the means leave out.

    Parameters
    ----------
    table : DataFrame
        From `sweep` or its file, or some of its rows.
    x : str, optional
        The parameter on the horizontal axis. By default, the one with the most values.
    measure : str
        The column on the vertical axis. With "error", the floor and guessing are drawn too.
    methods : list of str, optional
        Which to draw, in order. By default, all.
    difference : pair of str, optional
        Two methods. Under each panel goes the first's measure less the second's on the same graphs,
        with its 95% interval. By default that is drawn if there are just two; ``()`` leaves it out.
    log : bool
        Whether to use logarithmic axes where they suit the values.
    width : float
        In inches. The text is 7 and 8 points at this size.
    file : str or path, optional
        Where to save it. A name that ends in .pdf or .svg gives vector graphics.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import geonmf
    >>> table = geonmf.sweep({"rho": [0.3, 1]}, n=200, methods=["geonmf", "spacl"])
    >>> [axes.get_ylabel() for axes in geonmf.plot(table).axes]
    ['Recovery error of Θ', 'GeoNMF\n− SPACL']
    """
    table = _checked_table(table, measure)
    x, panels = _panels(table, x)
    names = [methods] if isinstance(methods, str) else list(methods or table.method.unique())
    check_methods(table, names)
    names = [name for name in names if name != FLOOR or measure == "error"]
    if difference is None:
        fitted = [name for name in names if name != FLOOR]
        difference = fitted if len(fitted) == 2 else ()
    if isinstance(difference, str) or len(difference) not in (0, 2):
        raise InputError(f"difference must be two methods' names, not {repr(difference)[:60]}.")

    figure = PaperFigure(
        (real_number("width", width, MIN_PANEL_WIDTH, 50), 1), layout="constrained"
    )
    stacks = _add_panels(figure, len(panels), [1, 0.42] if difference else [1])
    styles, lines = _styles(table, names), dict[str, Any]()
    for (title, runs), stack in zip(panels.items(), stacks, strict=True):
        lines |= _draw_means(stack[0], runs, x, measure, styles)
        stack[0].set(title=title, ylabel=measure_of(measure).label)
        if difference:
            _draw_differences(stack[1], runs, x, measure, *difference)
        stack[-1].set_xlabel(" ".join(reversed(AXES[x].label.split(" · "))))
    _add_legend(figure, lines)

    shared = stacks[0][0]
    if log and AXES[x].logarithmic:
        shared.set_xscale("log")
        _plain_ticks(shared.xaxis, *shared.get_xlim())
    elif AXES[x].kind == "whole":
        shared.xaxis.set_major_locator(ticker.MaxNLocator("auto", integer=True))
    if log and measure_of(measure).is_loss and table[measure][table.method.isin(names)].min() > 0:
        shared.set_yscale("log")
        _plain_ticks(shared.yaxis, *shared.get_ylim())
    if file is not None:
        figure.savefig(file)
    return figure


def _checked_table(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    table = with_all_controls(table)
    if missing := [name for name in (*KEY_COLUMNS, "failed", measure) if name not in table]:
        raise InputError(f"A figure needs a sweep's table, with the column {missing[0]!r}.")
    if not pd.api.types.is_numeric_dtype(table[measure]) or table[measure].isna().all():
        raise InputError(f"The table's column {measure!r} holds no numbers.")
    return table.drop_duplicates(list(KEY_COLUMNS))  # a run in two joined tables is one draw


def _panels(table: pd.DataFrame, x: str | None) -> tuple[str, dict[str, pd.DataFrame]]:
    """The horizontal axis, and each panel's rows by its title."""
    varied = varied_parameters(table)
    if not varied:
        raise InputError("The table varies no parameter, so there is no curve to draw.")
    if (x := x or varied[0]) not in varied:
        raise InputError(f"x must be one that the table varies ({', '.join(varied)}), not {x!r}.")
    if not (others := [name for name in varied if name != x]):
        return x, {"": table}
    panels = {}
    for values, runs in table.groupby(others):
        words = (value if isinstance(value, str | bool) else number(value) for value in values)
        if runs[x].nunique() > 1:  # not so where the study moved another parameter alone
            panels[", ".join(f"{a} = {b}" for a, b in zip(others, words, strict=True))] = runs
    if not 0 < len(panels) <= MAX_PANELS:
        raise InputError(
            f"The values of {' and '.join(others)} give {len(panels)} panels with a curve, and a "
            f"figure takes 1 to {MAX_PANELS}. Select some rows of the table."
        )
    return x, panels


def _add_panels(figure: Figure, count: int, heights: list[float]) -> list[list[Axes]]:
    """For each panel, a stack of axes of these relative heights. All panels share their scales."""
    width = figure.get_figwidth()
    rows = math.ceil(count / int(width / MIN_PANEL_WIDTH))
    columns = math.ceil(count / rows)
    figure.set_figheight(rows * (min(max(0.7 * width / columns, 1.7), 2.4) * sum(heights) + 0.55))
    grid = figure.add_gridspec(rows * len(heights), columns, height_ratios=heights * rows)
    stacks: list[list[Axes]] = []
    for row, column in (divmod(place, columns) for place in range(count)):
        stack = [
            figure.add_subplot(grid[row * len(heights) + at, column]) for at in range(len(heights))
        ]
        stacks.append(stack)
        for axes, first in zip(stack, stacks[0], strict=True):
            axes.sharex(stacks[0][0])
            axes.sharey(first)
            axes.tick_params(which="both", labelleft=not column, labelbottom=axes is stack[-1])
            axes.yaxis.label.set_visible(not column)
    return stacks


def _add_legend(figure: Figure, lines: dict[str, Any]) -> None:
    entry_width = 0.35 + LETTER_WIDTH * max(map(len, lines))
    columns = max(1, int(figure.get_figwidth() / entry_width))
    figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.15 * math.ceil(len(lines) / columns))


def _styles(table: pd.DataFrame, names: list[str]) -> dict[str, dict[str, Any]]:
    colours, looks = method_colours(names), zip(cycle(MARKERS), cycle(DASHES))
    styles = {}
    for name in names:
        failed = table.failed[table.method == name].sum()
        style: dict[str, Any] = {"label": method_label(name) + f" ({failed} failed)" * bool(failed)}
        if name == FLOOR:
            styles[name] = style | {"color": "0.72", "linewidth": 2.5, "zorder": 1}
        else:
            marker, dashes = next(looks)
            styles[name] = style | {"color": colours[name], "marker": marker, "linestyle": dashes}
    for own in [name for name in names if name not in (*METHODS, FLOOR)][:1]:
        styles[own] |= {"color": "black", "zorder": 3}  # the figure is likely to be about this one
    return styles


def _draw_means(
    axes: Axes, runs: pd.DataFrame, x: str, measure: str, styles: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    """Returns the lines by their labels."""
    lines = {}
    for name, style in styles.items():
        points = means(runs[runs.method == name], [x], measure)
        if name == FLOOR and len(points) and not points["count"].any():
            axes.text(0.03, 0.03, "no floor is known", transform=axes.transAxes, size=7)
            continue
        bars = axes.errorbar(points[x], points["mean"], points["sem"], elinewidth=0.6, **style)
        lines[style["label"]] = bars.lines[0]
    if measure == "error":
        points = means(runs, [x], "guessing")
        (lines["Guessing"],) = axes.plot(points[x], points["mean"], "0.4", linewidth=0.5, zorder=1)
    return lines


def _draw_differences(
    axes: Axes, runs: pd.DataFrame, x: str, measure: str, first: str, second: str
) -> None:
    points = paired_differences(runs, first, second, [x], measure)
    axes.axhline(0, color="0.6", linewidth=0.5)
    axes.errorbar(
        points[x], points["mean"], points.high - points["mean"], fmt="ko-", elinewidth=0.6
    )
    axes.set_ylabel(f"{method_label(first)}\n− {method_label(second)}", size=7)


def _plain_ticks(axis: Axis, low: float, high: float) -> None:
    """On a logarithmic axis: 0.02 and 0.05, not 2 × 10⁻² and 5 × 10⁻²."""
    if not 1e-4 < low <= high < 1000 * low:
        return
    steps = (1, 3) if high > 30 * low else (1, 2, 5) if high > 5 * low else (1, 1.5, 2, 3, 5, 7)
    axis.set_major_locator(ticker.LogLocator(subs=steps))
    axis.set_major_formatter("{x:,g}")
    axis.set_minor_formatter(ticker.NullFormatter())
