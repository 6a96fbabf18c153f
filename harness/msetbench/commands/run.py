import contextlib
import os
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from msetbench import advice, catalog, checking, machine, measuring, plan, results, store, suite
from msetbench.errors import CommandError, UsageError
from msetbench.measuring import Outcome
from msetbench.native import Json
from msetbench.terminal import note, print_table, progress
from msetbench_report import wording

CHECKPOINT_SECONDS = 2.0
BYTES_PER_ENTRY = 1200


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


def _load_suite(request: Request) -> suite.Suite:
    loaded = suite.load(request.suite or "quick")
    given = {name: value for name, value in request.method.items() if value is not None}
    try:
        method = suite.Measure.model_validate(loaded.contents.measure.model_dump() | given)
    except ValidationError as error:
        first = error.errors()[0]
        option = str(first["loc"][0]).removesuffix("_seconds").replace("_", "-")
        raise UsageError(f"--{option}: {first['msg'].removeprefix('Value error, ')}") from None
    changes: dict[str, object] = {"measure": method}
    if "budget_seconds" in given:
        changes["benchmark"] = [
            each.model_copy(update={"budget_seconds": None}) for each in loaded.contents.benchmark
        ]
    return replace(loaded, contents=loaded.contents.model_copy(update=changes))


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """A second Ctrl-C must not cost the rows that the first is saving."""
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {each: signal.signal(each, signal.SIG_IGN) for each in stops}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


@contextlib.contextmanager
def _away_from(cpu: int) -> Iterator[None]:
    """Keeps this process off the measured core, where there is another."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, allowed - machine.System().siblings(cpu) or allowed)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


class Run:
    def __init__(self, request: Request) -> None:
        """Everything that bad input can stop happens here, before any measuring."""
        chosen = _load_suite(request)
        self.method = chosen.contents.measure
        if request.out is not None:
            store.require_unused(request.out)
        self.catalog = catalog.load(request.plugins)
        ad_hoc = request.suite is None and bool(request.filters.schemes)
        filters = request.filters
        if self.catalog.broken:
            filters = filters.without_unknown_schemes(self.catalog)
        cases = plan.plan(chosen, self.catalog, filters, ad_hoc=ad_hoc)
        self.outcomes = [Outcome(case) for case in cases]
        names = dict.fromkeys(case.impl.scheme for case in cases)
        self.schemes = [self.catalog.schemes[name] for name in names]

        name = "schemes" if ad_hoc else chosen.name
        self.context: Json = {"date": datetime.now(UTC).isoformat(timespec="seconds")}
        self.context |= machine.survey(self.method.fence, self.method.huge_pages, request.cpu)
        self.context |= {
            "libraries": self.catalog.libraries,
            "suite": {"name": name, "description": "" if ad_hoc else chosen.contents.description},
            "method": self.method.model_dump(),
            "warnings": advice.warnings(self.context),
            "complete": False,
            "schemes": {scheme.id: scheme.to_json() for scheme in self.schemes},
        }
        expected = len(self.files()["results.json"]) * 2
        expected += len(cases) * self.method.rounds * BYTES_PER_ENTRY
        self.store = store.Store(request.out or store.new_folder(name), expected)
        try:
            self.store.save(self.files())
        except CommandError as error:
            self.store.abandon()
            raise UsageError(str(error)) from None
        self.next_checkpoint = 0.0

    def rows(self) -> list[Json]:
        broken = [results.broken_plugin_row(*each) for each in self.catalog.broken.items()]
        return [results.row(each) for each in self.outcomes] + broken

    def files(self) -> dict[str, str]:
        rows = self.rows()
        return {
            "results.json": results.to_json(self.context, rows, self.outcomes),
            "results.csv": results.to_csv(rows),
        }

    def checkpoint(self) -> None:
        """Saves often, so that even a kill loses little, but for at most 2% of the time."""
        if (start := time.monotonic()) >= self.next_checkpoint:
            self.store.save(self.files())
            self.next_checkpoint = start + max(CHECKPOINT_SECONDS, 50 * (time.monotonic() - start))

    def execute(self) -> None:
        with progress("checking", sum(len(each.runnable) for each in self.schemes)) as advance:
            verdicts = checking.check(self.schemes, self.method.hang_seconds, advance)
        cpus = self.context["machine"]["allowed_cpus"]
        for outcome in self.outcomes:
            impl = outcome.case.impl
            if impl.unavailable:
                outcome.end("skipped", impl.unavailable)
            elif verdicts[impl].failure:
                outcome.end("failed", verdicts[impl].failure)
            elif outcome.case.threads > len(cpus):
                outcome.end("skipped", f"it needs {outcome.case.threads} CPUs and has {len(cpus)}")
        live = [each for each in self.outcomes if not each.ended]
        note(f"Measuring {len(live)} cases in {self.method.rounds} rounds on CPU {cpus[0]}.")
        with _away_from(cpus[0]), progress("measuring", len(live) * self.method.rounds) as advance:
            measuring.measure(live, self.method, cpus, advance, self.checkpoint)
        self.context["complete"] = True


def _print_rows(rows: Sequence[Json], context: Json) -> None:
    unit = wording.unit_ns(rows, context["schemes"])
    estimated = any(row["cycles_source"] == "estimated" for row in rows)
    cycles = "cycles (est.)" if estimated else "cycles"
    lines = [
        [
            *(row["scheme"], row["impl"], wording.operation(row), wording.sizes(row)),
            *(wording.number(row["ns"]), wording.interval(row), wording.number(row["cycles"])),
            wording.number(row["ns"] / unit if unit and row["ns"] else None),
            wording.status(row, context["schemes"].get(row["scheme"], {})),
        ]
        for row in rows
    ]
    figures = ["ns", "interval", cycles, "Y"]
    print_table(["scheme", "impl", "operation", "case", *figures, "status"], lines, right=figures)


def run(request: Request) -> int:
    current = Run(request)
    for warning in current.context["warnings"]:
        note(f"warning: {warning['text']}")
    stopped: BaseException | None = None
    try:
        current.execute()
    except (KeyboardInterrupt, CommandError) as error:
        stopped = error
    finally:
        with _uninterrupted():
            files = current.files()
            folder = current.store.save_somewhere(files)

    rows = current.rows()
    if folder is None:
        sys.stdout.write(files["results.csv"])
        raise CommandError("no disk took the results, so they went to standard output as CSV")
    _print_rows(rows, current.context)
    counts = Counter(row["status"] for row in rows)
    note(f"{', '.join(f'{n} {status}' for status, n in counts.items())}. Results: {folder}")
    if stopped is not None:
        note(f"The run stopped early. `msetbench report {folder}` reports what it measured.")
        raise stopped
    if folder != current.store.folder:
        raise CommandError(f"cannot write to {current.store.folder}; the results are in {folder}")
    if request.report:
        from msetbench.commands.report import report

        note(f"Report: {report([folder])}")
    return 1 if counts["failed"] else 0
