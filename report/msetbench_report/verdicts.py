"""Judges a paper's claims by the measured intervals."""

import math
from dataclasses import dataclass

from msetbench_report import Json, wording
from msetbench_report.cells import Cell
from msetbench_report.paper_spec import Claim
from msetbench_report.quantities import measure, paper_of
from msetbench_report.reader import Run
from msetbench_report.tables import Table, figure, words

HOLDS, FAILS, OPEN = "holds", "does not hold", "cannot tell"
LEAST_ROUNDS = 8

# The factor by which a claim may be missed, on another CPU than the paper's, without being refuted.
# Cycle counts move with the core, and ratios less so. These are judgements, not measurements. Sizes
# get none, and an ordering is judged for this machine alone.
CPU_ALLOWANCE = {"ordering": 1.0, "ratio": 1.5, "rate": 2.0}


@dataclass(frozen=True)
class Verdict:
    word: str
    reason: str
    cell: Cell

    def to_json(self) -> Json:
        low, high = self.cell.span or (None, None)
        found = {"value": self.cell.value, "unit": self.cell.unit, "low": low, "high": high}
        marks = {"unconverged": self.cell.note == "unconverged"}
        return {"verdict": self.word, "reason": self.reason} | found | marks


@dataclass(frozen=True)
class Judged:
    claim: Claim
    own: Verdict
    best: Verdict
    """With today's best implementations."""

    def to_json(self) -> Json:
        claim = self.claim.model_dump(include={"text", "source", "kind", "at_least", "at_most"})
        today = {"best": self.best.to_json(), "changes": self.best.word != self.own.word}
        return claim | self.own.to_json() | today


def judge(claim: Claim, cell: Cell, rounds: int = LEAST_ROUNDS) -> Verdict:
    if cell.value is None:
        return Verdict(OPEN, f"no figure: {cell.note}", cell)
    if cell.span is None:
        return Verdict(OPEN, "too few samples for an interval", cell)
    if cell.bounds and rounds < LEAST_ROUNDS:
        return Verdict(OPEN, f"an interval from under {LEAST_ROUNDS} rounds is not a 99% one", cell)
    low, high = cell.span
    least, most = claim.at_least or 0, claim.at_most or math.inf
    if claim.kind == "ordering":
        most = math.nextafter(1, 0)
    allowance = CPU_ALLOWANCE[claim.kind] if cell.bounds else 1
    if least <= low and high <= most:
        return Verdict(HOLDS, "", cell)
    if claim.kind == "ratio" and (high < 1 < least or most < 1 < low):
        return Verdict(FAILS, "the difference goes the other way", cell)
    if high < least / allowance or low > most * allowance:
        beyond = f"off by over {allowance:g} times, more than a different CPU explains"
        return Verdict(FAILS, beyond if allowance > 1 else "", cell)
    if high < least or low > most:
        return Verdict(OPEN, "missed here, by a margin that a different CPU can explain", cell)
    return Verdict(OPEN, "the interval allows both answers", cell)


def judge_all(run: Run) -> list[Judged]:
    if (paper := paper_of(run)) is None:
        return []
    judged = []
    for claim in paper.claim:
        unit = claim.value or ("cycles" if claim.kind == "rate" else "ns")
        cells = (measure(run, paper, claim, unit, best=best) for best in (False, True))
        own, best = (judge(claim, each, run.context["method"]["rounds"]) for each in cells)
        judged.append(Judged(claim, own, best))
    return judged


def _wanted(claim: Claim) -> str:
    if claim.kind == "ordering":
        return "a ratio under 1"
    unit = (claim.value or "cycles").replace("_", " ") if claim.kind == "rate" else "times"
    least, most = (f"{each:,.10g}" if each else "" for each in (claim.at_least, claim.at_most))
    if least and most:
        return f"{least} to {most} {unit}"
    return f"at least {least} {unit}" if least else f"at most {most} {unit}"


def _found(cell: Cell) -> str:
    if cell.value is None:
        return ""
    ends = " to ".join(map(wording.number, cell.bounds or ()))
    return figure(cell) + (f" ({ends})" if ends else "") + (" *" if cell.note else "")


def table(run: Run, judged: list[Judged]) -> Table:
    rows = []
    for each in judged:
        own, best = each.own, each.best
        change = "the same" if best.word == own.word else f"changes: {best.word}"
        cells = [
            words(own.word, own.reason),
            words(_wanted(each.claim)),
            words(_found(own.cell)),
            words(change, "" if best.cell == own.cell else _found(best.cell)),
        ]
        rows.append(({"text": f"{each.claim.text} ({each.claim.source})", "flags": []}, cells))
    heads = ("Verdict", "Claimed", "Measured", "With today's best")
    caption = (
        "A claim holds if the whole interval meets it. A ratio must be missed by over "
        f"{CPU_ALLOWANCE['ratio']:g} times and a rate by over {CPU_ALLOWANCE['rate']:g} times to "
        "be refuted, since this CPU is not the paper's. An ordering is judged for this CPU."
    )
    if any(verdict.cell.note for each in judged for verdict in (each.own, each.best)):
        caption += " A * marks a case that missed its precision, or had a shared core."
    if run.cycles_label != "cycles":
        caption += " Cycles are estimated."
    return Table("The paper's claims", caption, "Claim", [*map(words, heads)], rows)
