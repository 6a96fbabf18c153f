"""What every timing command does first: plan the cases, survey the machine, run the checks."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from msetbench import advice, catalog, checking, machine, plan, published, store, suite
from msetbench.case import Case
from msetbench.catalog import Catalog, Scheme
from msetbench.errors import UsageError
from msetbench.native import Json
from msetbench.terminal import progress


@dataclass(frozen=True)
class Request:
    suite: str | None
    filters: plan.Filters
    plugins: Sequence[Path]
    out: Path | None
    report: bool
    method: Mapping[str, object]
    """Replaces the suite's [measure] settings, where not None."""
    cpu: int | None
    quick: bool = False
    shard: tuple[int, int] | None = None
    published: Path | None = None
    """Figures in place of those that the suite's paper comes with."""


def option_for(setting: str) -> str:
    """The command line's name for a key of [measure]."""
    return setting.removesuffix("_seconds").replace("_", "-")


def _load_suite(request: Request, default: str) -> suite.Suite:
    loaded = suite.load(request.suite or default, quick=request.quick)
    given = {name: value for name, value in request.method.items() if value is not None}
    try:
        method = suite.Measure.model_validate(loaded.contents.measure.model_dump() | given)
    except ValidationError as error:
        first = error.errors()[0]
        option = option_for(str(first["loc"][0]))
        raise UsageError(f"--{option}: {first['msg'].removeprefix('Value error, ')}") from None
    changes: dict[str, object] = {"measure": method}
    if "budget_seconds" in given:
        changes["benchmark"] = [
            each.model_copy(update={"budget_seconds": None}) for each in loaded.contents.benchmark
        ]
    return replace(loaded, contents=loaded.contents.model_copy(update=changes))


def describe(chosen: suite.Suite, own_figures: Path | None) -> Json:
    """All that the report needs of the suite, so that the results stand alone."""
    contents = chosen.contents
    described: Json = {
        "description": contents.description,
        "exhibits": [each.model_dump() for each in contents.exhibit],
    }
    if contents.paper:
        figures = published.read(own_figures or chosen.folder / contents.paper.figures)
        described["paper"] = contents.paper.model_dump()
        described["published"] = [each.model_dump() for each in figures]
    return described


@contextlib.contextmanager
def away_from(cpu: int) -> Iterator[None]:
    """Keeps this process off the measured core, where there is another."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, allowed - machine.System().siblings(cpu) or allowed)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def plan_of(
    request: Request, default_suite: str
) -> tuple[Json, suite.Measure, Catalog, list[Case]]:
    """The suite's description, its method, the catalog and the cases. Raises UsageError."""
    chosen = _load_suite(request, default_suite)
    if request.out is not None:
        store.require_unused(request.out)
    found = catalog.load(request.plugins)
    ad_hoc = request.suite is None and bool(request.filters.schemes)
    cases = plan.plan(chosen, found, request.filters.without_lost(found), ad_hoc=ad_hoc)
    described: Json = {"name": "schemes", "description": "", "exhibits": []}
    if not ad_hoc:
        described = {"name": chosen.name} | describe(chosen, request.published)
    if request.quick:
        described["quick"] = True
    if request.shard:
        cases = plan.shard(cases, found, *request.shard)
        described["shard"] = request.shard
    return described, chosen.contents.measure, found, cases


@dataclass
class Campaign:
    method: suite.Measure
    catalog: Catalog
    cases: Sequence[Case]
    context: Json

    @classmethod
    def begin(cls, request: Request, default_suite: str) -> "Campaign":
        described, method, found, cases = plan_of(request, default_suite)
        context: Json = {"date": datetime.now(UTC).isoformat(timespec="seconds")}
        context |= machine.survey(method.fence, method.huge_pages, request.cpu)
        campaign = cls(method, found, cases, context)
        context |= {
            "libraries": found.libraries,
            "suite": described,
            "method": method.model_dump(),
            "warnings": advice.warnings(context),
            "complete": False,
            "schemes": {scheme.id: scheme.to_json() for scheme in campaign.schemes},
        }
        return campaign

    @property
    def name(self) -> str:
        return str(self.context["suite"]["name"])

    @property
    def cpus(self) -> list[int]:
        return list(self.context["machine"]["allowed_cpus"])

    @property
    def schemes(self) -> list[Scheme]:
        names = dict.fromkeys(case.impl.scheme for case in self.cases)
        return [self.catalog.schemes[name] for name in names]

    def obstacles(self) -> dict[Case, tuple[str, str]]:
        """Runs the checks. Returns the status and reason of each case that must not be timed."""
        with progress("checking", sum(len(each.runnable) for each in self.schemes)) as advance:
            verdicts = checking.check(self.schemes, self.method.hang_seconds, advance)
        found = {}
        for case in self.cases:
            if case.impl.unavailable:
                found[case] = "skipped", case.impl.unavailable
            elif failure := verdicts[case.impl].failure:
                found[case] = "failed", failure
            elif case.threads > len(self.cpus):
                found[case] = "skipped", f"it needs {case.threads} CPUs and has {len(self.cpus)}"
        return found
