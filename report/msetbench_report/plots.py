"""Draws figures. Colour never carries a meaning alone: labels and marker shapes repeat it."""

import base64
import contextlib
import io
import itertools
import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from msetbench_report import wording

WIDTH_INCHES = 9.0
MARKERS = "osD^vP<X>*hp"
Formatter = Callable[[float], str]


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    figure: Figure

    def encoded(self, kind: str) -> bytes:
        """As svg, pdf or png, without a date, so that equal results give equal files."""
        image = io.BytesIO()
        undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
        with _style():
            self.figure.savefig(
                image, format=kind, dpi=200, bbox_inches="tight", metadata=undated.get(kind)
            )
        return image.getvalue()

    @property
    def source(self) -> str:
        """A data URI. As an image, nothing in the SVG can act on the page."""
        return f"data:image/svg+xml;base64,{base64.b64encode(self.encoded('svg')).decode()}"


@dataclass(frozen=True)
class Scale:
    column: str
    label: str
    formatter: Formatter = lambda value: f"{value:,.10g}"
    log: bool = True


TIME = Scale("ns", "time", lambda ns: _without_zeros(wording.duration(ns)))


def _without_zeros(text: str) -> str:
    digits, unit = text.split()
    return f"{digits.rstrip('0').rstrip('.') if '.' in digits else digits} {unit}"


@contextlib.contextmanager
def _style() -> Iterator[None]:
    settings = {
        **sns.axes_style("whitegrid"),
        **sns.plotting_context("notebook", font_scale=0.85),
        "font.family": "DejaVu Sans",
        "grid.color": "#e4e4e4",
        "pdf.fonttype": 42,
        "svg.hashsalt": "msetbench",
        "text.parse_math": False,
    }
    with mpl.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _canvas(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH_INCHES, height))
    return figure, figure.add_subplot()


def _finish(figure: Figure, title: str, caption: str) -> Plot:
    sns.despine(figure, left=True, bottom=True)
    return Plot(title, caption, figure)


def _apply(axis: Axis, scale: Scale, low: float, high: float) -> None:
    """Sets the range too, since a log axis within one decade would otherwise have no label."""
    axis.set_label_text(scale.label + (" (log scale)" if scale.log else ""))
    setter = axis.axes.set_xscale if axis is axis.axes.xaxis else axis.axes.set_yscale
    if scale.log:
        setter("log")
        axis.set_view_interval(low / 1.7, high * 1.7, ignore=True)
        ratio = high / low
        steps = (1.0,) if ratio > 3000 else (1.0, 3.0) if ratio > 100 else (1.0, 2.0, 5.0)
        fine = (1.0, 1.2, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0)
        axis.set_major_locator(LogLocator(subs=fine if ratio < 3 else steps, numticks=40))
        axis.set_minor_formatter(NullFormatter())
        axis.axes.autoscale(False, "x" if axis is axis.axes.xaxis else "y")
    axis.set_major_formatter(FuncFormatter(lambda value, _: scale.formatter(value)))


def _looks(names: "pd.Series[str]") -> dict[str, tuple[tuple[float, float, float], str]]:
    """A colour and a marker for each name. The lists' lengths differ, so pairs rarely repeat."""
    palette = [each for i, each in enumerate(sns.color_palette("colorblind")) if i not in (6, 8)]
    pairs = zip(itertools.cycle(palette[:7]), itertools.cycle(MARKERS))
    return dict(zip(sorted(names.unique(), key=wording.natural_order), pairs, strict=False))


def _bounds(rows: pd.DataFrame, scale: Scale) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """The interval, if the rows have one, kept above zero for a log scale."""
    value = rows[scale.column]
    if "low" not in rows:
        return value, value
    return rows["low"].clip(lower=value / 100), rows["high"]


def _unsettled(rows: pd.DataFrame, caption: str) -> tuple["pd.Series[bool]", str]:
    """The rows to draw hollow, and the caption that explains it."""
    hollow = ~rows["settled"] if "settled" in rows else pd.Series(False, rows.index)
    if hollow.any():
        caption += " Hollow points did not reach the precision asked for, and may have no interval."
    return hollow, caption


def ranking(
    rows: pd.DataFrame,
    title: str,
    caption: str,
    scale: Scale = TIME,
    *,
    band: tuple[float, float] | None = None,
) -> Plot:
    """One labelled dot for each entrant. Dots, because a bar's length misleads on a log scale.

    `band` is shaded.
    """
    rows = rows.sort_values(scale.column).reset_index(drop=True)
    low, high = _bounds(rows, scale)
    hollow, caption = _unsettled(rows, caption)
    looks = _looks(rows["family"])
    with _style():
        figure, axes = _canvas(0.45 + 0.3 * len(rows))
        figure.subplots_adjust(left=0.3, bottom=0.05, top=0.95)
        colours = [looks[family][0] for family in rows["family"]]
        axes.hlines(rows.index, low, high, colors=colours, linewidth=2)
        axes.scatter(rows[scale.column], rows.index, c=colours, zorder=3)
        axes.scatter(rows[scale.column][hollow], rows.index[hollow], s=8, c="white", zorder=4)
        for place, (value, end) in enumerate(zip(rows[scale.column], high, strict=True)):
            text = scale.formatter(value if value == int(value) else float(f"{value:.3g}"))
            axes.annotate(text, (end, place), (7, 0), textcoords="offset points", va="center")
        axes.set_yticks(rows.index, rows["entrant"])
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.grid(axis="y", visible=False)
        if band:
            axes.axvspan(*band, color="#dddddd", zorder=0)
        ends = [low.min(), high.max(), *(band or ())]
        _apply(axes.xaxis, scale, min(ends), max(ends) * 1.4)
        return _finish(figure, title, caption)


def series(
    rows: pd.DataFrame,
    x: Scale,
    y: Scale,
    by: str,
    title: str,
    caption: str,
    *,
    joined: bool,
    level: float | None = None,
) -> Plot:
    """A point for each row, with its interval, and one look for each value of `by`.

    A dashed line marks `level`.
    """
    for scale in (x, y):
        rows = rows[rows[scale.column] > 0] if scale.log else rows
    looks = _looks(rows[by])
    hollow, caption = _unsettled(rows, caption)
    with _style():
        figure, axes = _canvas(max(4.0, 0.24 * len(looks)))
        figure.subplots_adjust(right=0.72)
        handles = []
        for name, (colour, marker) in looks.items():
            own = rows[rows[by] == name].sort_values(x.column)
            axes.vlines(own[x.column], *_bounds(own, y), colors=[colour])
            line = "-" if joined else "none"
            handles += axes.plot(own[x.column], own[y.column], c=colour, marker=marker, ls=line)
            open_points = own[hollow[own.index]]
            axes.plot(
                open_points[x.column], open_points[y.column], marker, c=colour, mfc="white", ls=""
            )
        axes.legend(handles, looks, loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False)
        low, high = _bounds(rows, y)
        _apply(axes.xaxis, x, rows[x.column].min(), rows[x.column].max())
        if level is not None:
            axes.axhline(level, color="black", linestyle="--", linewidth=1)
        _apply(axes.yaxis, y, low.min(), max(high.max(), level or 0))
        return _finish(figure, title, caption)


def frontier(rows: pd.DataFrame, x: Scale, title: str, caption: str) -> Plot:
    """Time against a size by family, with steps through the rows that no other beats in both."""
    plot = series(rows, x, TIME, "family", title, caption, joined=False)
    ordered = rows.sort_values([x.column, "ns"])
    best = ordered[ordered["ns"] < ordered["ns"].cummin().shift(fill_value=math.inf)]
    with _style():
        axes = plot.figure.axes[0]
        (_, right), (_, top) = axes.get_xlim(), axes.get_ylim()
        across, down = list(best[x.column]), list(best["ns"])
        steps = [across[0], *across, right], [top, *down, down[-1]]
        axes.step(*steps, where="post", color="#555555", linestyle="--", linewidth=1, zorder=1)
        for i, (label, *point) in enumerate(zip(best["label"], across, down, strict=True)):
            # Neighbours on the frontier can lie on top of each other.
            offset = (8, 5) if i % 2 else (4, -13)
            axes.annotate(label, (point[0], point[1]), offset, textcoords="offset points")
    return plot
