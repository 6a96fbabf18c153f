"""What a run found, in plain words and as the frontier of cost against size."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from msetbench_report import frame, plots, verdicts, wording
from msetbench_report.needs import Needs
from msetbench_report.reader import Run
from msetbench_report.recommendation import Candidate, Recommendation, recommend

MEMBERSHIP = frozenset({"membership"})
QUESTIONS = {
    "For any multiplicities, the fastest multiset hash in batches": Needs(),
    "One element at a time, it": Needs(mix={"add": 1}),
    "In constant time, it": Needs(features=frozenset({"constant-time"})),
    "For plain sets, where more schemes qualify, it": Needs(max_multiplicity=1),
    "The fastest accumulator to verify": Needs(features=MEMBERSHIP),
    "If an adversary may choose the members, it": Needs(features=MEMBERSHIP | {"collision-free"}),
}
MOST_NAMED = 4


def _ask(run: Run, needs: Needs) -> Recommendation:
    return recommend(run, needs, run.schemes)


def _named(candidate: Candidate) -> str:
    return f"{frame.scheme_label(candidate.scheme)} ({candidate.impl})"


def _answer(question: str, found: Recommendation) -> str:
    first, *others = found.ranking
    scheme, cost = first.scheme, first.cost.value or 0
    text = f"{question} is {_named(first)}: {wording.duration(cost)}"
    text += f" for an element of {found.needs.element_bytes or 0:,} bytes"
    text += f" in a set of {found.needs.set_size:,}" if found.needs.set_size else ""
    text += f" ({first.basis})" if first.basis else ""
    text += f", with {scheme['security_bits']:g} bits of security."
    stem = scheme["family"].split("-")[0]
    rival = next((e for e in others if e.scheme["family"].split("-")[0] != stem), None)
    if not others:
        return f"{text} No other scheme of this run qualifies."
    if rival is None:
        return text
    if not rival.cost.overlaps(first.cost):
        times = wording.number((rival.cost.value or 0) / cost)
        text += f" The best that qualifies from another family, {_named(rival)},"
        return f"{text} takes {times} times as long."
    return f"{text} The intervals do not tell it from {_named(rival)}."


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def sentences(run: Run) -> Iterator[str]:
    if failed := sorted({row["scheme"] for row in run.rows if row["status"] == "failed"}):
        yield f"Checks failed for {_listed(failed)}. Those cases have no figures."
    if judged := verdicts.judge_all(run):
        counts = Counter(each.own.word for each in judged)
        changed = sum(each.best.word != each.own.word for each in judged)
        yield (
            f"Of the paper's {len(judged)} claims, {counts[verdicts.HOLDS]} hold here and "
            f"{counts[verdicts.FAILS]} do not; this run cannot tell for {counts[verdicts.OPEN]}. "
            f"Today's best implementations change {changed} of these verdicts."
        )
    answers = [(question, _ask(run, needs)) for question, needs in QUESTIONS.items()]
    for kind in ("multiset-hash", "accumulator"):
        own = [(question, found) for question, found in answers if found.needs.kind == kind]
        # The later questions read on from the first.
        if own[0][1].ranking:
            yield from (_answer(question, found) for question, found in own if found.ranking)
    if any(found.ranking for _, found in answers):
        yield (
            "These choices are among the schemes of this run that reach the 128-bit class and are "
            "fit for use. The command recommend takes your own needs, and gives the caveats."
        )
    if broken := [name for name, each in run.schemes.items() if "broken" in each["flags"]]:
        yield f"Broken, however fast: {_listed(broken)}."


def _frontier(found: Recommendation, title: str, size: str, parts: list[str]) -> plots.Plot | None:
    rows = pd.DataFrame(
        {
            "size": sum(each.sizes[part] or 0 for part in parts),
            "ns": each.cost.value,
            "low": (each.cost.bounds or [each.cost.value])[0],
            "high": (each.cost.bounds or [each.cost.value])[-1],
            "family": frame.scheme_label(each.scheme | {"id": each.scheme["family"]}),
            "label": each.scheme["id"],
        }
        for each in found.ranking
        if each.sizes[parts[0]] and not each.basis
    )
    if len(rows) < 2:
        return None
    sizes = f", n = {found.needs.set_size:,}" if found.needs.set_size else ""
    caption = (
        f"{', '.join(found.needs.shares)} on {found.needs.element_bytes} B{sizes}, for the schemes "
        "that reach the 128-bit class and are fit for use on sets. The steps join those that no "
        "other beats in both cost and size."
    )
    return plots.frontier(rows, plots.Scale("size", f"{size} in bytes"), title, caption)


def frontiers(run: Run) -> list[plots.Plot]:
    sets, proofs = _ask(run, Needs(max_multiplicity=1)), _ask(run, Needs(features=MEMBERSHIP))
    drawn = (
        _frontier(sets, "Multiset hashes: cost against size", "state", ["state"]),
        _frontier(
            proofs, "Accumulators: cost against size", "value and witness", ["digest", "witness"]
        ),
    )
    return [each for each in drawn if each]
