"""Joins the shards of a run. Those from different CPUs or builds stay apart."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msetbench_report import Json, wording
from msetbench_report.facts import identity
from msetbench_report.reader import Leakage, Run, read_run


def _places(place: Path) -> list[Path]:
    """A folder without a run of its own stands for the runs in its folders."""
    if not place.is_dir() or any(
        (place / each).exists() for each in ("results.json", "leakage.json")
    ):
        return [place]
    inner = [each.parent for each in place.glob("*/results.json")]
    return sorted(inner, key=lambda each: wording.natural_order(each.name)) or [place]


def _belong_together(a: Run, b: Run) -> bool:
    first, second = a.context["suite"], b.context["suite"]
    return bool(
        first["shard"]
        and second["shard"]
        and first["shard"][0] != second["shard"][0]
        and first | {"shard": first["shard"][1]} == second | {"shard": second["shard"][1]}
        and a.context["method"] == b.context["method"]
        and identity(a.context) == identity(b.context)
    )


def _joined(shards: Sequence[Run]) -> Run:
    """Every shard measures the yardsticks, and the first one's rows stand."""
    rows: Json = {}
    rounds: Json = {}
    schemes: Json = {}
    warnings: Json = {}
    for each in shards:
        for row in each.rows:
            if row["case_id"] not in rows:
                rows[row["case_id"]] = row
                rounds[row["case_id"]] = each.rounds.get(row["case_id"], [])
        schemes |= each.schemes
        warnings |= {warning["text"]: warning for warning in each.context["warnings"]}
    first = shards[0]
    count = first.context["suite"]["shard"][1]
    numbers = ", ".join(
        str(n) for n in sorted(each.context["suite"]["shard"][0] for each in shards)
    )
    said = f"This is shard {numbers} of {count}."
    if len(shards) > 1:
        said = (
            f"This joins shards {numbers} of {count}, which were not interleaved with each other."
        )
    context = first.context | {
        "schemes": schemes,
        "lacks_shards": len(shards) < count,
        "complete": all(each.context["complete"] for each in shards),
        "warnings": [{"text": said, "fix": ""}, *warnings.values()],
    }
    return replace(first, context=context, rows=list(rows.values()), rounds=rounds)


def read_all(places: Sequence[Path]) -> list[Run | Leakage]:
    """Raises ResultsError."""
    groups: list[list[Run] | Run | Leakage] = []
    for run in (read_run(each) for place in places for each in _places(place)):
        if not isinstance(run, Run) or not run.context["suite"]["shard"]:
            groups.append(run)
            continue
        for group in groups:
            if isinstance(group, list) and all(_belong_together(run, each) for each in group):
                group.append(run)
                break
        else:
            groups.append([run])
    return [_joined(each) if isinstance(each, list) else each for each in groups]
