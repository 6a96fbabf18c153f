"""How a row of results is put into words, the same in the terminal and on the page."""

import math
import re
from collections.abc import Iterable, Mapping

from msetbench_report import Json

UNIT_ELEMENT_BYTES = 32
SHARED = "another thread shared the core"
SHARED_BELOW = 0.85
"""Under this share of its full issue rate, a core counts as shared with another thread."""

FLAGS = {
    "broken": "A practical attack defeats it. Do not use it.",
    "not-collision-free": "Insecure when an adversary chooses the elements.",
    "sets-only": "Not collision resistant with large multiplicities.",
    "trusted-setup": "Whoever made its public parameters can cheat.",
    "timing-only": "Its parameters are fit for benchmarks and nothing else.",
    "legacy": "Here only to reproduce a paper.",
}


def cautions(scheme: Json) -> list[str]:
    """The scheme's flags that a reader must not miss, the gravest first."""
    return [flag for flag in FLAGS if flag in scheme.get("flags", [])]


def number(value: float | None) -> str:
    """Three significant digits, or all those before the point."""
    if value is None or math.isnan(value):
        return ""
    rounded = abs(float(f"{value:.3g}"))
    decimals = 2 - math.floor(math.log10(rounded)) if rounded else 0
    return f"{value:,.{max(decimals, 0)}f}"


def _time_unit(ns: float) -> tuple[float, str]:
    units = ((1e9, "s"), (1e6, "ms"), (1e3, "µs"))
    return next((each for each in units if ns >= 0.9995 * each[0]), (1.0, "ns"))


def duration(ns: float) -> str:
    scale, unit = _time_unit(ns)
    return f"{number(ns / scale)} {unit}"


def span(row: Json) -> str:
    """The interval's ends in the unit of the figure, rounded outwards."""
    scale, unit = _time_unit(row["ns"])
    decimals = len(number(row["ns"] / scale).partition(".")[2])
    last_digit = scale / 10**decimals
    low = math.floor(row["ci_low_ns"] / last_digit) / 10**decimals
    high = math.ceil(row["ci_high_ns"] / last_digit) / 10**decimals
    return f"{low:,.{decimals}f}–{high:,.{decimals}f} {unit}"


def relative(value: float, low: float, high: float) -> str:
    """An interval relative to its figure, rounded outwards."""
    below = math.ceil(1000 * (1 - low / value)) / 10
    above = math.ceil(1000 * (high / value - 1)) / 10
    return f"-{below:.1f}% +{above:.1f}%"


def interval(row: Json) -> str:
    if row["ci_low_ns"] is None:
        return "" if row["ns"] is None else "none"
    return relative(row["ns"], row["ci_low_ns"], row["ci_high_ns"])


def operation(row: Json) -> str:
    name = str(row["operation"])
    return f"{name} (trapdoor)" if row["trapdoor"] and "trapdoor" not in name else name


def params(row: Json) -> dict[str, str]:
    pairs = (each.partition("=") for each in row["params"].split(";") if each)
    return {name: value for name, _, value in pairs}


def sizes(row: Json) -> str:
    """What sets a case apart from the others of its operation."""
    given = params(row)
    lengths = given.pop("lengths", row["element_bytes"])
    if "key" in given:
        given["key"] = f"{len(given['key']) // 2} B"
    parts = [
        f"{lengths} B" if lengths else "",
        f"batch {row['batch_size']}" if (row["batch_size"] or 1) > 1 else "",
        f"n = {row['set_size']}" if row["set_size"] else "",
        f"{row['threads']} threads" if (row["threads"] or 1) > 1 else "",
        *(f"{name} {value}" for name, value in given.items()),
        "" if row.get("statistic") in (None, "median") else row["statistic"],
    ]
    return ", ".join(filter(None, parts))


def status(row: Json, scheme: Json) -> str:
    text = str(row["status"])
    if text in ("failed", "skipped"):
        return f"{text}: {row['reason']}"
    return f"{text} [{', '.join(marks)}]" if (marks := cautions(scheme)) else text


def unit_ns(rows: Iterable[Json], schemes: Mapping[str, Json]) -> float | None:
    """Y: the cost, in this run, of the plain case of the scheme that is marked as that unit."""
    for row in rows:
        marked = schemes.get(row["scheme"], {}).get("properties", {}).get("unit") == "Y"
        if marked and row["ns"] and sizes(row) == f"{UNIT_ELEMENT_BYTES} B":
            return float(row["ns"])
    return None


def for_spreadsheet(text: str) -> str:
    """With a mark before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def natural_order(text: str) -> list[str | int]:
    """A sort key by which "a-900" comes before "a-1000"."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", text))]
