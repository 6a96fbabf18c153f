"""Finds in a run what a paper's figure or claim is about."""

from msetbench_report.cells import Cell, ratio
from msetbench_report.exhibit_spec import Where
from msetbench_report.paper_spec import Paper, Quantity
from msetbench_report.pivot import cell_of, chosen_rows
from msetbench_report.reader import Run


def paper_of(run: Run) -> Paper | None:
    given = run.context["suite"].get("paper")
    return Paper.model_validate(given) if given else None


def measure(
    run: Run, paper: Paper, quantity: Quantity, unit: str, *, best: bool, slope: bool = False
) -> Cell:
    """With the paper's own algorithms, or with today's `best`."""

    def one(where: Where) -> Cell:
        return cell_of(list(chosen_rows(run, where, set(where))), unit, run.unit_ns, slope=slope)

    where = {"impl": paper.impls} | paper.where | quantity.where
    today = {"impl": ["default"]} | quantity.best if best else {}
    if quantity.over is None:
        return one(where | today)
    under = where | quantity.over | today | (quantity.best_over if best else {})
    return ratio(one(where | today), one(under))
