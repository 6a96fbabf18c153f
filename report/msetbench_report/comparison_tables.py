"""A comparison in tables and in one sentence, the same in the terminal and on the page."""

from collections import Counter

from msetbench_report import wording
from msetbench_report.cells import Cell
from msetbench_report.comparison import (
    FASTER,
    SAME,
    SLOWER,
    UNCLEAR,
    Comparison,
    summary_of,
    verdict,
)
from msetbench_report.tables import Table, shown, words


def summary(comparison: Comparison) -> str:
    counts = Counter(verdict(each.time, comparison.effect) for each in comparison.pairs)
    text = (
        f"In time, B is slower than A in {counts[SLOWER]} of {len(comparison.pairs)} cases, faster "
        f"in {counts[FASTER]} and the same in {counts[SAME]}; {counts[UNCLEAR]} are unclear. The "
        f"smallest effect that counts is {100 * comparison.effect:g}%."
    )
    if comparison.newly_failed:
        text += f" {len(comparison.newly_failed)} cases fail in B alone."
    if any(comparison.unmatched):
        text += " Only A measured {} more cases, and only B {}.".format(*comparison.unmatched)
    return text


def lay_out(comparison: Comparison) -> list[Table]:
    def judged(*both: Cell) -> list[dict[str, object]]:
        return [each for r in both for each in (shown(r), words(verdict(r, comparison.effect)))]

    heads = ["Time B/A", "In time", "Cycles B/A", "In cycles"]
    caption = (
        "Above 1, B is slower. Intervals are 99% ones, from the spread between rounds. A change is "
        "called only if the whole interval lies beyond the smallest effect."
    )
    if {comparison.base.cycles_label, comparison.other.cycles_label} != {"cycles"}:
        caption += " Cycles are estimated."
    cases = [
        (
            {"text": each.name, "flags": wording.cautions(each.scheme)[:1]},
            [shown(Cell(row["ns"], "ns")) for row in (each.before, each.after)]
            + judged(each.time, each.cycles),
        )
        for each in comparison.pairs
    ]
    families = [
        (words(name), [shown(Cell(len(own), "cases")), *judged(*summary_of(own))])
        for name, own in comparison.families.items()
    ]
    facts = [(words(name), [*map(words, both)]) for name, both in comparison.differences.items()]
    tables = [
        Table("Cases", caption, "Case", [*map(words, ["A", "B", *heads])], cases),
        Table("Families", "Geometric means.", "Family", [*map(words, ["Cases", *heads])], families),
        Table("Differences between the machines", "", "Fact", [words("A"), words("B")], facts),
    ]
    return [each for each in tables if each.rows]
