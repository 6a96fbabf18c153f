"""Reads results.json and leakage.json, of every format version that was ever released."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, ValidationError

from msetbench_report import Json, ResultsError, wording
from msetbench_report.exhibit_spec import Exhibit
from msetbench_report.facts import identity, machine_facts
from msetbench_report.paper_spec import Figure, Paper

NEWEST_FORMAT = 1
SIZES = ("element_bytes", "batch_size", "set_size", "threads")


class _Record(BaseModel):
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


class _Row(_Record):
    case_id: str
    scheme: str
    impl: str
    operation: str
    element_bytes: int | None
    batch_size: int | None
    set_size: int | None
    threads: int | None
    params: str
    statistic: str | None
    ns: PositiveFloat | None
    ticks: PositiveFloat | None
    cycles: PositiveFloat | None
    ci_low_ns: float | None
    ci_high_ns: float | None
    samples: int
    status: Literal["ok", "unconverged", "skipped", "failed"]
    reason: str
    rounds: int
    cycles_source: str | None
    huge_pages: str | None
    trapdoor: bool | None
    digest_bytes: int | None
    output_bytes: int | None
    extra_bytes: int | None


class _Round(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    ns: PositiveFloat
    cycles: PositiveFloat


class _Test(_Record):
    scheme: str
    impl: str
    operation: str
    case: str
    claim: str
    verdict: Literal["leaks", "not detected", "skipped", "failed"]
    reason: str
    samples: int
    t: float | None
    growth: list[tuple[PositiveFloat, float]]


class _Implementation(_Record):
    summary: str
    unavailable: str
    constant_time: str


class _Scheme(_Record):
    id: str
    kind: str
    family: str
    summary: str
    source: str
    security_bits: float
    assumption: str
    caveats: list[str]
    flags: list[str]
    digest_bytes: int
    state_bytes: int
    witness_bytes: int
    public_bytes: int
    properties: dict[str, str]
    impls: list[str]
    capabilities: list[str]
    implementations: dict[str, _Implementation]


class _Warning(_Record):
    text: str
    fix: str


class _Suite(_Record):
    name: str
    description: str
    exhibits: list[Exhibit] = []
    paper: Paper | None = None
    published: list[Figure] = []
    quick: bool = False
    shard: tuple[int, int] | None = None


class _Method(_Record):
    rounds: int
    precision: float
    min_samples: int
    budget_seconds: float
    fence: str
    huge_pages: str


class _Timer(_Record):
    issue_rate: float = 0


class _Context(_Record):
    timer: _Timer
    date: str
    complete: bool
    suite: _Suite
    method: _Method
    warnings: list[_Warning]
    schemes: dict[str, _Scheme]


@dataclass(frozen=True)
class Run:
    path: Path
    context: Json
    rows: list[Json]
    """One for each case, with the columns of results.csv."""
    rounds: dict[str, list[Json]] = field(default_factory=dict)
    """For each case's id, the `ns` and `cycles` of each round that counts."""

    @property
    def schemes(self) -> dict[str, Json]:
        return dict(self.context["schemes"])

    @property
    def unit_ns(self) -> float | None:
        return wording.unit_ns(self.rows, self.schemes)

    @property
    def cycles_label(self) -> str:
        estimated = any(row["cycles_source"] == "estimated" for row in self.rows)
        return "cycles (estimated)" if estimated else "cycles"


@dataclass(frozen=True)
class Leakage:
    path: Path
    context: Json
    tests: list[Json]


def _row(entry: Json, schemes: Json) -> Json:
    row = _Row.model_validate(entry).model_dump()
    if (row["ci_low_ns"] is None) != (row["ci_high_ns"] is None):
        raise ValueError(f"{row['case_id']} has half an interval")
    measured = row["status"] in ("ok", "unconverged")
    if any((row[name] is None) == measured for name in ("ns", "ticks", "cycles")):
        raise ValueError(f"the figures of {row['case_id']} do not fit its status")
    if measured and any((row[name] or 0) < 0 or row[name] is None for name in SIZES):
        raise ValueError(f"{row['case_id']} lacks a size")
    if measured and row["scheme"] not in schemes:
        raise ValueError(f"the scheme {row['scheme']} is not described")
    return row


def _parse(path: Path, document: Json) -> Run | Leakage:
    context = document.get("context") if isinstance(document, dict) else None
    version = context.get("format_version") if isinstance(context, dict) else None
    if not isinstance(version, int):
        raise ResultsError(f"{path} is not a results file of msetbench: it has no format version")
    if version > NEWEST_FORMAT:
        raise ResultsError(f"{path} has format version {version}, which needs a newer msetbench")
    context = _Context.model_validate(context).model_dump()
    machine_facts(context)
    identity(context)
    if "leakage" in document:
        tests = [_Test.model_validate(each).model_dump() for each in document["leakage"]]
        return Leakage(path, context | {"threshold": float(context["threshold"])}, tests)
    rows = []
    rounds: dict[str, list[Json]] = {}
    for entry in document["benchmarks"]:
        if "status" in entry:
            rows.append(_row(entry, context["schemes"]))
        else:
            rounds.setdefault(entry["run_name"], []).append(
                _Round.model_validate(entry).model_dump()
            )
    return Run(path, context, rows, rounds)


def read_run(place: Path) -> Run | Leakage:
    """From a run's folder, or its JSON file. Raises ResultsError."""
    path = place
    if place.is_dir():
        path /= "leakage.json" if (place / "leakage.json").exists() else "results.json"
    try:
        return _parse(path, json.loads(path.read_bytes()))
    except OSError as error:
        raise ResultsError(f"cannot read {path}: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}"
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno}"
    except KeyError as error:
        cause = f"{error} is missing"
    except (ValueError, TypeError, ArithmeticError, AttributeError, RecursionError) as error:
        cause = str(error)
    raise ResultsError(f"{path} is damaged: {cause}")
