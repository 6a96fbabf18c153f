"""Turns a suite and the command line's filters into cases."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from msetbench.case import Case
from msetbench.catalog import (
    DEFAULT_IMPL,
    Catalog,
    Impl,
    Operation,
    Scheme,
    matches,
    select,
    select_impls,
)
from msetbench.errors import UsageError, unknown
from msetbench.references import check_references
from msetbench.suite import Benchmark, Measure, Suite
from msetbench.terminal import note
from msetbench_report.wording import UNIT_ELEMENT_BYTES

DEFAULT_SET_SIZES = {"accumulator": 100}
DEFAULT_SET_SIZE = 1024
MOST_CASES = 100_000
_PARAM_FORMS = {
    "integer": (r"[+-]?[0-9]{1,18}", "a whole number of up to 18 digits"),
    "bytes": (r"([0-9a-fA-F]{2})*", "pairs of hex digits in quotes"),
    "text": (r".*", "text"),
}


@dataclass(frozen=True)
class Filters:
    schemes: Sequence[str] = ()
    operations: Sequence[str] = ()
    impls: Sequence[str] = ()

    def without_lost(self, catalog: Catalog) -> "Filters":
        known = catalog.without_lost(self.schemes)
        if known or not self.schemes:
            return replace(self, schemes=known)
        return Filters([scheme.id for scheme in catalog.yardsticks])

    def keep(self, cases: list[Case], catalog: Catalog, where: str) -> list[Case]:
        """The cases that pass. A pattern that leaves none is an error."""
        schemes = catalog.matching(self.schemes)
        select("operation", self.operations, {name for s in schemes for name in s.operations})
        select_impls(schemes, self.impls)
        tests: list[tuple[str, Sequence[str], Callable[[Case, str], bool]]] = [
            ("scheme", self.schemes, lambda case, each: matches(case.impl.scheme, [each])),
            ("operation", self.operations, lambda case, each: matches(case.operation.name, [each])),
            (
                "implementation",
                self.impls,
                lambda case, each: (
                    case.impl in catalog.schemes[case.impl.scheme].chosen_impls([each])
                ),
            ),
        ]
        for what, patterns, fits in tests:
            for pattern in patterns:
                if not any(fits(case, pattern) for case in cases):
                    raise UsageError(f"{where} has no case left for the {what} {pattern!r}")
            if patterns:
                cases = [case for case in cases if any(fits(case, each) for each in patterns)]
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
        benchmark.statistic or [measure.statistic],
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

    patterns = catalog.without_lost(benchmark.schemes)
    if not patterns:
        return []
    check("schemes", "scheme", patterns, set(catalog.schemes))
    schemes = [s for s in catalog.matching(patterns) if benchmark.kind in (None, s.kind)]
    if not schemes:
        raise fail("kind", f"none of these schemes is of the kind {benchmark.kind!r}")
    impls = [impl for scheme in schemes for impl in scheme.impls]
    check("impls", "implementation", benchmark.impls, {DEFAULT_IMPL, *(i.name for i in impls)})
    offered = {name for scheme in schemes for name in scheme.operations}
    check("operations", "operation", benchmark.operations or [], offered)
    declared = {name for impl in impls for name in impl.params}
    for name in benchmark.params.keys() - declared:
        raise fail(name, unknown("parameter", name, declared))
    for name, kind in {pair for impl in impls for pair in impl.param_types.items()}:
        form, needed = _PARAM_FORMS[kind]
        for value in benchmark.params.get(name, []):
            if not re.fullmatch(form, value):
                raise fail(name, f"the parameter {name} must be {needed}, not {value!r:.60}")

    expanded = _expand(benchmark, schemes, suite.contents.measure)
    cases = list(itertools.islice(expanded, MOST_CASES + 1))
    if not 0 < len(cases) <= MOST_CASES:
        raise fail(
            "schemes",
            f"this benchmark has more than {MOST_CASES:,} cases"
            if cases
            else "no implementation here has one of these operations with all these parameters",
        )
    covered = {case.impl.scheme for case in cases}
    for scheme in schemes:
        if scheme.id in map(str.casefold, patterns) and scheme.id not in covered:
            note(f"warning: {fail('schemes', f'no case applies to {scheme.id}', scheme.id)}")
    return cases


def _default_cases(schemes: Sequence[Scheme], filters: Filters, measure: Measure) -> list[Case]:
    """Every operation at the default sizes; probes only when the filters name operations."""
    benchmark = Benchmark(schemes=["*"], operations=["*"] if filters.operations else None)
    return list(_expand(benchmark, schemes, measure))


def _without_repeats(cases: Sequence[Case]) -> list[Case]:
    """A case that is listed twice runs once, with the stricter of each target."""
    kept: dict[Case, Measure] = {}
    for case in cases:
        new = case.measure
        old = kept.setdefault(case, new)
        stricter = {
            "precision": min(old.precision, new.precision),
            "min_samples": max(old.min_samples, new.min_samples),
            "budget_seconds": max(old.budget_seconds, new.budget_seconds),
        }
        kept[case] = old.model_copy(update=stricter)
    return [replace(case, measure=measure) for case, measure in kept.items()]


def shard(cases: Sequence[Case], catalog: Catalog, index: int, count: int) -> list[Case]:
    """Share `index` of `count`, from 1. Every share has the yardsticks, and the implementations of
    one piece of work stay together, so that they are checked and timed side by side."""
    common = {each.id for each in catalog.yardsticks}

    def piece(case: Case) -> tuple[str, str] | None:
        plain = case.impl.scheme in common and case.lengths == (UNIT_ELEMENT_BYTES,) * 2
        return None if plain else (case.impl.scheme, case.work)

    own = set(list(dict.fromkeys(filter(None, map(piece, cases))))[index - 1 :: count])
    return [case for case in cases if piece(case) is None or piece(case) in own]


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
        if not catalog.broken:
            check_references(suite, cases, catalog)
        unused = set(catalog.outside) - {case.impl.plugin for case in cases}
        everything = _default_cases(list(catalog.schemes.values()), filters, measure)
        cases += [case for case in everything if case.impl.plugin in unused]

    hashing = Benchmark(schemes=["*"], operations=["hash"], statistic=["median"])
    yardsticks = list(_expand(hashing, catalog.yardsticks, measure))
    chosen = filters.keep(yardsticks + cases, catalog, f"the suite {suite.name}")
    return _without_repeats(yardsticks + chosen)
