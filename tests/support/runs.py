"""Results with made-up costs, planned and written by the real code, so that nothing is timed."""

import copy
import functools
import json
import random

from msetbench import campaign, catalog, plan, results, suite
from msetbench.outcome import Outcome
from msetbench.rounds import Round
from msetbench_report.reader import read_run
from support.native import ROOT

_STORED = json.loads((ROOT / "tests" / "fixtures" / "results-v1" / "results.json").read_text())
CYCLES_PER_NS = 3
loaded_catalog = functools.cache(catalog.load)


def made_up(folder, name, cost, *, noise=0.01, rounds=12, edit=None, quick=False, sizes=None):
    """`cost(case)` gives nanoseconds, or None for a case that fails. `edit` changes the context."""
    chosen, found = suite.load(str(name), quick=quick), loaded_catalog()
    rng = random.Random(folder.name)
    outcomes = []
    for case in plan.plan(chosen, found, plan.Filters(), ad_hoc=False):
        outcomes.append(outcome := Outcome(case, sizes=sizes(case) if sizes else {}))
        if (ns := cost(case)) is None:
            outcome.end("failed", "made up")
            continue
        for each in (ns * rng.uniform(1 - noise, 1 + noise) for _ in range(rounds)):
            figures = (each, each, CYCLES_PER_NS * each, each, each)
            outcome.rounds.append(Round(*figures, 8, 1, "counter", 0, 0, ""))
    names = {each.case.impl.scheme for each in outcomes}
    context = copy.deepcopy(_STORED["context"]) | {
        "complete": True,
        "method": chosen.contents.measure.model_dump() | {"rounds": rounds},
        "suite": {"name": chosen.name} | campaign.describe(chosen, None),
        "schemes": {key: each.to_json() for key, each in found.schemes.items() if key in names},
    }
    if edit:
        edit(context)
    folder.mkdir(parents=True)
    rows = [results.row(each) for each in outcomes]
    (folder / "results.json").write_text(results.to_json(context, rows, outcomes))
    return read_run(folder)
