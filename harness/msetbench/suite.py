"""What a suite may say (docs/suites.md), and where the built-in ones are."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator

from msetbench import native
from msetbench.errors import UsageError, unknown
from msetbench.toml_file import TomlFile
from msetbench_report.exhibit_spec import Exhibit
from msetbench_report.paper_spec import Paper

T = TypeVar("T")

MOST_ELEMENT_BYTES = 1 << 30


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _word(what: str, *choices: str) -> BeforeValidator:
    def check(value: Any) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise ValueError(unknown(what, str(value), choices))
        return word

    return BeforeValidator(check)


def _lengths(value: Any) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,10})\s*(?:-\s*(\d{1,10})\s*)?", str(value), re.ASCII)
    if not match or not int(match[1]) <= int(match[2] or match[1]) <= MOST_ELEMENT_BYTES:
        raise ValueError(
            f'element_bytes: a size from 0 to {MOST_ELEMENT_BYTES} or a range such as "1-64" is '
            f"needed, not {value!r}"
        )
    return int(match[1]), int(match[2] or match[1])


def _param_value(value: Any) -> str:
    if type(value) not in (int, str) or not str(value).isprintable():
        raise ValueError(f"params: a whole number or a line of text is needed, not {value!r}")
    return str(value).strip()


Sweep = Annotated[list[T], BeforeValidator(_listed), Field(min_length=1)]
HugePages = Annotated[
    Literal["require", "prefer", "off"], _word("huge_pages value", "require", "prefer", "off")
]
Kind = Annotated[str, _word("kind", "multiset-hash", "accumulator", "function", "encoding")]
Statistic = Annotated[str, _word("statistic", "median", "mean", "10th-of-100", "median-of-calls")]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Precision = Annotated[float, Field(ge=1e-6, lt=1)]
Samples = Annotated[int, Field(ge=1, le=1_000_000)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Measure(Table):
    """The defaults are the method of the ECMH paper."""

    rounds: Annotated[int, Field(ge=1, le=1000)] = 8
    precision: Precision = 0.001
    min_samples: Samples = 1000
    budget_seconds: Seconds = 5.0
    hang_seconds: Annotated[float, Field(ge=1, le=86_400)] = native.DEFAULT_HANG_SECONDS
    huge_pages: HugePages = "prefer"
    fence: Annotated[Literal["lfence", "cpuid"], _word("fence", "lfence", "cpuid")] = "lfence"
    statistic: Statistic = "median"
    make_up: Annotated[float, Field(ge=0, le=100)] = 0.75
    spread_seconds: Annotated[float, Field(ge=0, le=86_400)] = 0.0


class Benchmark(Table):
    """Every combination of its lists is a case."""

    schemes: Sweep[str]
    kind: Kind | None = None
    impls: Sweep[str] = ["*"]
    operations: Sweep[str] | None = None
    element_bytes: Sweep[Annotated[tuple[int, int], PlainValidator(_lengths)]] = Field(
        default=[(32, 32)]
    )
    batch_size: Sweep[Annotated[int, Field(ge=1, le=1 << 24)]] = [1024]
    set_size: Sweep[Annotated[int, Field(ge=1, le=1 << 30)]] | None = None
    threads: Sweep[Annotated[int, Field(ge=1, le=1024)]] = [1]
    duplicates: Sweep[Annotated[float, Field(ge=0, le=1)]] = [0.0]
    huge_pages: Sweep[HugePages] | None = None
    params: dict[str, Sweep[Annotated[str, PlainValidator(_param_value)]]] = {}
    statistic: Sweep[Statistic] | None = None
    precision: Precision | None = None
    min_samples: Samples | None = None
    budget_seconds: Seconds | None = None
    quick: dict[str, Any] | Literal[False] = {}
    """The keys that `--quick` replaces, or false to leave the benchmark out."""


class Contents(Table):
    description: str = ""
    measure: Measure = Measure()
    benchmark: Sweep[Benchmark]
    exhibit: list[Exhibit] = []
    paper: Paper | None = None
    quick: dict[str, Any] = {}
    """The keys of `measure` that `--quick` replaces."""


@dataclass(frozen=True)
class Suite:
    name: str
    contents: Contents
    source: TomlFile
    folder: Path


def builtin_suites() -> dict[str, Path]:
    return {path.stem: path for path in sorted((native.DATA / "configs").glob("*.toml"))}


def _shortened(document: dict[str, Any]) -> dict[str, Any]:
    """The suite as `--quick` runs it. A benchmark's own targets give way to the quick ones."""
    method = document.get("quick", {})
    benchmarks = [
        {key: value for key, value in each.items() if key not in method} | each.get("quick", {})
        for each in _listed(document["benchmark"])
        if each.get("quick") is not False
    ]
    return document | {"measure": document.get("measure", {}) | method, "benchmark": benchmarks}


def load(name: str, *, quick: bool = False) -> Suite:
    """A built-in suite by its name, or else a file."""
    builtin = builtin_suites()
    path = builtin.get(name.strip().lower(), Path(name))
    if not path.exists() and not path.suffix and "/" not in name:
        raise UsageError(unknown("suite", name, builtin))
    source = TomlFile.read(path)
    contents = source.parse(Contents)
    # Always, so that a mistake in the quick keys does not wait for its first use.
    shortened = source.parse(Contents, _shortened)
    return Suite(path.stem, shortened if quick else contents, source, path.parent)
