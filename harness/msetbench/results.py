"""The results formats (docs/results.md): rows, results.csv and results.json."""

import csv
import io
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from msetbench.native import Json
from msetbench.outcome import Outcome
from msetbench.resuming import progress_of
from msetbench.rounds import Round, combine
from msetbench_report.wording import SHARED, for_spreadsheet

FORMAT_VERSION = 1

COLUMNS = (
    *("case_id", "scheme", "impl", "operation", "element_bytes", "batch_size", "set_size"),
    *("threads", "params", "statistic", "ns", "ticks", "cycles", "ci_low_ns", "ci_high_ns"),
    *("samples", "status", "reason", "rounds", "cycles_source", "huge_pages", "trapdoor"),
    *("digest_bytes", "output_bytes", "extra_bytes", "inputs"),
)

_SHORTFALLS = {
    "budget": "the time budget ran out",
    "overhead": "the timer cost over 10% of a sample",
    "shared": SHARED,
}


def _status(outcome: Outcome) -> tuple[str, str]:
    planned, done = outcome.case.measure.rounds, len(outcome.rounds)
    if outcome.ended:
        return outcome.ended, outcome.reason
    if done == 0:
        return "skipped", "the run stopped before this case"
    counted = outcome.counted
    shortfalls = Counter("shared" if outcome.was_shared(e) else e.shortfall for e in counted)
    if done < planned:
        why = _SHORTFALLS["budget"] if outcome.out_of_time else "the run stopped"
        reasons = [f"{why} after {done} of {planned} rounds"]
        del shortfalls["budget"]
    else:
        reasons = []
    del shortfalls[""]
    reasons += [
        f"{_SHORTFALLS[why]} in {n} of {len(counted)} rounds" for why, n in shortfalls.items()
    ]
    return "unconverged" if reasons else "ok", "; ".join(reasons)


def _pages(rounds: Sequence[Round]) -> str:
    if all(each.huge_bytes == 0 for each in rounds):
        return "none"
    return "all" if all(each.huge_bytes == each.mapped_bytes for each in rounds) else "some"


def anonymous(text: str, plugin: Path) -> str:
    """Paths in a message may hold a user's name."""
    text = text.replace(str(plugin), plugin.name)
    home = str(Path("~").expanduser())
    return text.replace(f"{home}/", "~/") if len(home) > 1 else text


def row(outcome: Outcome) -> Json:
    """A failed or skipped case has no figures, even if some of its rounds ran."""
    case = outcome.case
    status, reason = _status(outcome)
    rounds = outcome.counted
    values: Json = {
        "case_id": case.id,
        "scheme": case.impl.scheme,
        "impl": case.impl.name,
        "operation": case.operation.name,
        **case.sizes,
        "params": case.params_text,
        "statistic": case.statistic,
        "samples": 0,
        "status": status,
        "reason": anonymous(reason, case.impl.plugin),
        "rounds": len(rounds),
        "trapdoor": case.operation.trapdoor,
    }
    if rounds:
        values |= asdict(combine(rounds)) | outcome.sizes
        sources = {each.cycles_source for each in rounds}
        values["cycles_source"] = "counter" if sources == {"counter"} else "estimated"
        values["huge_pages"] = _pages(rounds)
    return {name: values.get(name) for name in COLUMNS}


def broken_plugin_row(plugin: Path, reason: str) -> Json:
    """A plugin that cannot say what it offers stands in for its schemes."""
    return dict.fromkeys(COLUMNS) | {
        "case_id": f"plugin:{plugin.name}",
        "scheme": plugin.name,
        "impl": "",
        "operation": "",
        "params": "",
        "statistic": "median",
        "samples": 0,
        "status": "failed",
        "reason": anonymous(reason, plugin),
        "rounds": 0,
    }


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, bool):
        return str(value).lower()
    return for_spreadsheet(value) if isinstance(value, str) else value


def to_csv(rows: Sequence[Json]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([_cell(each[name]) for name in COLUMNS] for each in rows)
    return text.getvalue()


def _entries(index: int, summary: Json, rounds: Sequence[Round]) -> list[Json]:
    """Google Benchmark's repetitions, then its median aggregate, which carries the whole row."""

    def entry(run_type: str, iterations: int, ns: float) -> Json:
        return {
            "name": summary["case_id"],
            "family_index": index,
            "per_family_instance_index": 0,
            "run_name": summary["case_id"],
            "run_type": run_type,
            "repetitions": max(summary["rounds"], 1),
            "threads": summary["threads"] or 1,
            "iterations": iterations,
            "real_time": ns,
            "cpu_time": ns,
            "time_unit": "ns",
        }

    if not summary["rounds"]:
        error = {"repetition_index": 0, "error_occurred": True, "error_message": summary["reason"]}
        return [summary | entry("iteration", 0, 0) | error]
    repetitions = [
        entry("iteration", each.samples * each.units_per_sample, each.ns)
        | {"repetition_index": number}
        | asdict(each)
        for number, each in enumerate(rounds)
    ]
    aggregate = entry("aggregate", len(rounds), summary["ns"]) | {
        "name": f"{summary['case_id']}_median",
        "aggregate_name": "median",
        "aggregate_unit": "time",
    }
    return [*repetitions, aggregate | summary]


def to_json(context: Json, rows: Sequence[Json], outcomes: Sequence[Outcome]) -> str:
    """One entry a line, which keeps a large file small and easy to search."""
    known = {each.case.id: each for each in outcomes}
    entries = []
    for index, summary in enumerate(rows):
        outcome = known.get(summary["case_id"])
        *repetitions, last = _entries(index, summary, outcome.counted if outcome else [])
        if outcome and not outcome.ended:
            counted = outcome.counted
            last["set_aside"] = [asdict(each) for each in outcome.rounds if each not in counted]
        if outcome and not context["complete"]:
            last["progress"] = progress_of(outcome)
        entries += [json.dumps(each, allow_nan=False) for each in (*repetitions, last)]
    head = json.dumps({"format_version": FORMAT_VERSION} | context, indent=1, allow_nan=False)
    return '{"context": ' + head + ',\n"benchmarks": [\n' + ",\n".join(entries) + "\n]}\n"
