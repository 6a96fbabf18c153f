"""Assembles the page. Each run has a part of its own: rows of different runs are never pooled."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from msetbench_report import (
    Json,
    exhibits,
    findings,
    frame,
    leakage,
    overview,
    paper_tables,
    verdicts,
    wording,
)
from msetbench_report.facts import machine_facts
from msetbench_report.plots import Plot
from msetbench_report.reader import Leakage, Run
from msetbench_report.tables import Table

KINDS = {
    "multiset-hash": (
        "Multiset hashes",
        "Costs are per element for add, remove and their batch forms, and per call for the rest. "
        "hash-set is the whole cost of a set of n elements, from a new state to its digest.",
    ),
    "accumulator": ("Accumulators", "Costs are per call, on a set of n elements."),
    "encoding": ("Point encodings", "Costs are per point."),
    "function": ("Functions and yardsticks", "Costs are per message."),
}
WIDE_INTERVAL = 0.10


@dataclass(frozen=True)
class Section:
    kind: str
    title: str
    lead: str
    plots: list[Plot]
    operations: dict[str, list[Json]]
    schemes: list[Json]


def _sections(run: Run) -> list[Section]:
    measured = frame.measured(run)
    sections = []
    for kind, (title, lead) in KINDS.items():
        schemes = {name: each for name, each in run.schemes.items() if each["kind"] == kind}
        operations: dict[str, list[Json]] = {}
        for row in run.rows:
            if row["scheme"] in schemes:
                operations.setdefault(wording.operation(row), []).append(row)
        if not operations:
            continue
        plots = []
        drawn = not measured.empty and (measured["kind"] == kind).any()
        if drawn and any("yardstick" not in each["flags"] for each in schemes.values()):
            plots = overview.plots_for(measured[measured["kind"] == kind], kind)
        sections.append(Section(kind, title, lead, plots, operations, list(schemes.values())))
    return sections


def _warnings(run: Run) -> list[Json]:
    """What the rows show to be wrong, then what the machine did."""
    rows = run.rows
    statuses = Counter(row["status"] for row in rows)
    wide = sum(
        row["ci_high_ns"] - row["ci_low_ns"] > WIDE_INTERVAL * row["ns"]
        for row in rows
        if row["ci_low_ns"] is not None
    )
    small_pages = sum(
        row["huge_pages"] in ("none", "some")
        and wording.params(row).get("huge_pages", run.context["huge_pages"]["mode"]) != "off"
        for row in rows
    )
    counted = {
        "failed, and have no figures": statuses["failed"],
        "were skipped": statuses["skipped"],
        "did not reach the precision asked for, and show the interval they have": statuses[
            "unconverged"
        ],
        f"have an interval over {WIDE_INTERVAL:.0%} wide; small differences mean nothing": wide,
        f"have rounds in which {wording.SHARED}, and may be up to twice too slow": sum(
            wording.SHARED in row["reason"] for row in rows
        ),
        "did not get all the huge pages that they asked for": small_pages,
    }
    texts = [f"{n} of {len(rows)} cases {what}." for what, n in counted.items() if n]
    if not run.context["complete"]:
        texts.insert(0, "This run did not finish.")
    if run.context["suite"].get("quick"):
        texts.append("This is the quick form of its suite, with fewer cases and looser targets.")
    if run.context["method"]["rounds"] < 8:
        texts.append("With under eight rounds, an interval spans them all but is not a 99% one.")
    return [{"text": text, "fix": ""} for text in texts] + list(run.context["warnings"])


def _measured_size(run: Run, scheme: Json, column: str) -> str:
    """Sizes that depend on the set, as the run found them."""
    found = {
        row["set_size"]: row[column]
        for row in run.rows
        if row["scheme"] == scheme["id"] and row[column] is not None
        if column == "digest_bytes" or row["operation"] == "verify"
    }
    if not any(found.values()):
        return "none" if found else ""
    return "; ".join(f"{size:,} at n = {n:,}" for n, size in sorted(found.items()))


def _suites_own(run: Run) -> list[Table | Plot]:
    judged = verdicts.judge_all(run)
    claims = [verdicts.table(run, judged)] if judged else []
    return [*claims, *paper_tables.lay_out(run), *exhibits.lay_out(run)]


def exhibits_of(run: Run) -> list[Table | Plot]:
    """What is worth exporting: the suite's own tables and figures, or else the general plots."""
    own = _suites_own(run) or [plot for each in _sections(run) for plot in each.plots]
    return [*own, *findings.frontiers(run)]


def fill(template: str, **values: object) -> str:
    loader = PackageLoader("msetbench_report")
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # The page's policy lets this one script run, and no other.
    script, *_ = loader.get_source(environment, "tables.js")
    script_hash = base64.b64encode(hashlib.sha384(script.encode()).digest()).decode()
    shared = {"wording": wording, "script": script, "script_hash": script_hash}
    return environment.get_template(template).render(shared | values)


def render(runs: Sequence[Run | Leakage]) -> str:
    return fill(
        "runs.html",
        runs=runs,
        findings=findings,
        sections=_sections,
        exhibits=_suites_own,
        leakage_plots=leakage.plots,
        warnings=_warnings,
        machine_facts=machine_facts,
        measured_size=_measured_size,
    )
