"""Turns a suite and the command line's filters into cases."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from msetbench.catalog import DEFAULT_IMPL, Catalog, Impl, Operation, Scheme, matches, select
from msetbench.errors import UsageError, unknown
from msetbench.native import Json
from msetbench.suite import Benchmark, Measure, Suite
from msetbench_report import exhibit_spec

DEFAULT_SET_SIZES = {"accumulator": 100}
DEFAULT_SET_SIZE = 1024
MOST_CASES = 100_000


@dataclass(frozen=True)
class Case:
    impl: Impl
    operation: Operation
    lengths: tuple[int, int]
    batch_size: int
    set_size: int
    threads: int
    duplicates: float
    huge_pages: str | None
    """None unless the benchmark varies it."""
    settings: tuple[tuple[str, str], ...]
    measure: Measure = field(compare=False)

    @property
    def params(self) -> dict[str, str]:
        """Everything that was varied and that has no column of its own."""
        shortest, longest = self.lengths
        varied = {
            "lengths": f"{shortest}-{longest}" if shortest != longest else "",
            "duplicates": str(self.duplicates) if self.duplicates else "",
            "huge_pages": self.huge_pages or "",
        }
        return {name: value for name, value in varied.items() if value} | dict(self.settings)

    @property
    def params_text(self) -> str:
        return ";".join(f"{name}={value}" for name, value in self.params.items())

    @property
    def sizes(self) -> dict[str, int]:
        return {
            "element_bytes": self.lengths[1],
            "batch_size": self.batch_size,
            "set_size": self.set_size,
            "threads": self.threads,
        }

    @property
    def work(self) -> str:
        """The part of the id that is the same for every implementation."""
        parts = (f"{name}:{value}" for name, value in (*self.sizes.items(), *self.params.items()))
        return "/".join([self.operation.name, *parts])

    @property
    def id(self) -> str:
        return f"{self.impl.scheme}/{self.impl.name}/{self.work}"

    def job(self, *, prove: bool) -> Json:
        """What the runner needs for one round of this case."""
        rounds = self.measure.rounds
        return {
            "id": self.id,
            "plugin": str(self.impl.plugin),
            "scheme": self.impl.scheme,
            "impl": self.impl.name,
            "operation": self.operation.name,
            "shortest": self.lengths[0],
            "longest": self.lengths[1],
            "batch_size": self.batch_size,
            "set_size": self.set_size,
            "threads": self.threads,
            "duplicates": self.duplicates,
            "params": [f"{name}={value}" for name, value in self.settings],
            "prove": prove,
            "precision": self.measure.precision,
            "least_samples": max(math.ceil(self.measure.min_samples / rounds), 8),
            "budget_seconds": self.measure.budget_seconds / rounds,
        }


@dataclass(frozen=True)
class Filters:
    schemes: Sequence[str] = ()
    operations: Sequence[str] = ()
    impls: Sequence[str] = ()

    def without_unknown_schemes(self, catalog: Catalog) -> "Filters":
        """For when a plugin did not load: an unknown name may be one of its schemes."""
        known = [each for each in self.schemes if any(matches(s, [each]) for s in catalog.schemes)]
        if known or not self.schemes:
            return replace(self, schemes=known)
        return Filters([scheme.id for scheme in catalog.yardsticks])

    def keep(self, cases: list[Case], catalog: Catalog, where: str) -> list[Case]:
        """The cases that pass. A pattern that matches none of them is an error."""
        for pattern in self.schemes:
            names = {scheme.id for scheme in catalog.matching([pattern])}
            if not any(case.impl.scheme in names for case in cases):
                raise UsageError(f"{where} has no case for the scheme {pattern!r}")
        cases = [case for case in cases if matches(case.impl.scheme, self.schemes or ["*"])]
        if self.operations:
            chosen = select("operation", self.operations, {case.operation.name for case in cases})
            cases = [case for case in cases if case.operation.name in chosen]
        if self.impls:
            names = {DEFAULT_IMPL, *(case.impl.name for case in cases)}
            select("implementation", self.impls, names)
            cases = [
                case
                for case in cases
                if case.impl in catalog.schemes[case.impl.scheme].chosen_impls(self.impls)
            ]
        return cases


def _operations(scheme: Scheme, impl: Impl, patterns: Sequence[str] | None) -> list[Operation]:
    # What cannot run here need not list its operations, and is still shown as skipped.
    offered = (scheme.operations if impl.unavailable else impl.operations).values()
    if patterns is None:
        return [each for each in offered if not each.probe]
    return [each for pattern in patterns for each in offered if matches(each.name, [pattern])]


def _sweep(
    benchmark: Benchmark, scheme: Scheme, impl: Impl, operation: Operation, measure: Measure
) -> Iterator[Case]:
    """A size that means nothing to the operation is not swept."""
    bare = not operation.uses_elements
    fixed = bare or operation.item_bytes
    default_set = DEFAULT_SET_SIZES.get(scheme.kind, DEFAULT_SET_SIZE) if operation.uses_set else 0
    huge_pages: Sequence[str | None] = benchmark.huge_pages or [None]
    settings = itertools.product(
        *([(name, value) for value in values] for name, values in sorted(benchmark.params.items()))
    )
    for combination in itertools.product(
        [(operation.item_bytes, operation.item_bytes)] if fixed else benchmark.element_bytes,
        benchmark.batch_size if operation.batch else [1],
        [0] if bare else benchmark.set_size or [default_set],
        benchmark.threads,
        [0.0] if bare or scheme.kind == "accumulator" else benchmark.duplicates,
        huge_pages,
        list(itertools.islice(settings, MOST_CASES + 1)),
    ):
        yield Case(impl, operation, *combination, measure)


def _expand(benchmark: Benchmark, schemes: Sequence[Scheme], measure: Measure) -> Iterator[Case]:
    own = benchmark.model_dump(
        include={"precision", "min_samples", "budget_seconds"}, exclude_none=True
    )
    measure = measure.model_copy(update=own)
    for scheme in schemes:
        for impl in scheme.chosen_impls(benchmark.impls):
            if benchmark.params.keys() <= impl.params.keys():
                for operation in _operations(scheme, impl, benchmark.operations):
                    yield from _sweep(benchmark, scheme, impl, operation, measure)


def _benchmark_cases(suite: Suite, index: int, catalog: Catalog) -> list[Case]:
    benchmark = suite.contents.benchmark[index]

    def fail(key: str, message: str, value: str = "") -> UsageError:
        return UsageError(f"{suite.source.place(('benchmark', index, key), value)}: {message}")

    def check(key: str, what: str, patterns: Sequence[str], names: set[str]) -> None:
        for pattern in patterns:
            if not any(matches(name, [pattern]) for name in names):
                raise fail(key, unknown(what, pattern, sorted(names)), pattern)

    check("schemes", "scheme", benchmark.schemes, set(catalog.schemes))
    schemes = [s for s in catalog.matching(benchmark.schemes) if benchmark.kind in (None, s.kind)]
    if not schemes:
        raise fail("kind", f"none of these schemes is of the kind {benchmark.kind!r}")
    impls = [impl for scheme in schemes for impl in scheme.impls]
    check("impls", "implementation", benchmark.impls, {DEFAULT_IMPL, *(i.name for i in impls)})
    offered = {name for scheme in schemes for name in scheme.operations}
    check("operations", "operation", benchmark.operations or [], offered)
    declared = {name for impl in impls for name in impl.params}
    for name in benchmark.params.keys() - declared:
        raise fail(name, unknown("parameter", name, declared))

    expanded = _expand(benchmark, schemes, suite.contents.measure)
    cases = list(itertools.islice(expanded, MOST_CASES + 1))
    if not 0 < len(cases) <= MOST_CASES:
        raise fail(
            "schemes",
            f"this benchmark has more than {MOST_CASES:,} cases"
            if cases
            else "no implementation here has one of these operations with all these parameters",
        )
    return cases


def _check_exhibits(suite: Suite, cases: Sequence[Case], catalog: Catalog) -> None:
    """A mistyped field would otherwise show only as an empty table, after the whole run."""
    known = set(exhibit_spec.FIELDS) | {name for case in cases for name in case.params}
    known |= {name for scheme in catalog.schemes.values() for name in scheme.facts["properties"]}
    for index, exhibit in enumerate(suite.contents.exhibit):
        for name in sorted(exhibit.fields() - known):
            place = suite.source.place(("exhibit", index, name))
            raise UsageError(f"{place}: {unknown('field', name, known)}")


def _default_cases(schemes: Sequence[Scheme], filters: Filters, measure: Measure) -> list[Case]:
    """Every operation at the default sizes; probes only when the filters name operations."""
    benchmark = Benchmark(schemes=["*"], operations=["*"] if filters.operations else None)
    return list(_expand(benchmark, schemes, measure))


def plan(suite: Suite, catalog: Catalog, filters: Filters, *, ad_hoc: bool) -> list[Case]:
    """The yardsticks, then the chosen cases. With `ad_hoc`, the suite gives only the method."""
    measure = suite.contents.measure
    if ad_hoc:
        cases = _default_cases(catalog.matching(filters.schemes), filters, measure)
    else:
        cases = [
            case
            for index in range(len(suite.contents.benchmark))
            for case in _benchmark_cases(suite, index, catalog)
        ]
        _check_exhibits(suite, cases, catalog)
        unused = set(catalog.outside) - {case.impl.plugin for case in cases}
        everything = _default_cases(list(catalog.schemes.values()), filters, measure)
        cases += [case for case in everything if case.impl.plugin in unused]

    hashing = Benchmark(schemes=["*"], operations=["hash"])
    yardsticks = list(_expand(hashing, catalog.yardsticks, measure))
    chosen = filters.keep(yardsticks + cases, catalog, f"the suite {suite.name}")
    return list(dict.fromkeys(yardsticks + chosen))
