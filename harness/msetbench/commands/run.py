import contextlib
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msetbench import catalog, machine, results, resuming, store
from msetbench.campaign import Campaign, Request, away_from
from msetbench.commands.report import read_results, report
from msetbench.errors import CommandError, UsageError
from msetbench.measuring import Schedule
from msetbench.native import Json
from msetbench.outcome import Core, Outcome
from msetbench.store import Store
from msetbench.suite import Measure
from msetbench.terminal import note, print_table, progress
from msetbench_report import wording

CHECKPOINT_SECONDS = 2.0
BYTES_PER_ENTRY = 2000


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


@dataclass
class Run:
    """Everything that bad input can stop has happened before one is made."""

    campaign: Campaign
    outcomes: list[Outcome]
    next_checkpoint: float = 0.0
    store: Store = field(init=False)

    def __post_init__(self) -> None:
        self.context = self.campaign.context
        self.core = Core(self.context["timer"]["issue_rate"])
        for each in self.outcomes:
            each.core = self.core

    @classmethod
    def begin(cls, request: Request) -> "Run":
        campaign = Campaign.begin(request, "quick")
        campaign.context["plugin_checksums"] = resuming.checksums(campaign.cases)
        run = cls(campaign, [Outcome(case) for case in campaign.cases])
        folder = request.out or store.new_folder(campaign.name)
        run.store = store.Store(folder, run.expected_bytes())
        try:
            run.store.save(run.files())
        except CommandError as error:
            run.store.abandon()
            raise UsageError(str(error)) from None
        return run

    @classmethod
    def resume(cls, folder: Path, plugins: Sequence[Path], cpu: int | None) -> "Run | None":
        """None if the run in the folder has already finished."""
        store.hold(folder)
        stored = read_results(folder / "results.json")
        if stored.context["complete"]:
            return None
        found = catalog.load(plugins)
        outcomes = resuming.restore(stored, found)
        method = Measure.model_validate(stored.context["method"])
        now = machine.survey(method.fence, method.huge_pages, cpu) | {"libraries": found.libraries}
        cases = [each.case for each in outcomes]
        now["plugin_checksums"] = resuming.checksums(cases)
        resuming.require_same_setting(folder, stored.context, now)
        context = stored.context | {"machine": now["machine"]}
        run = cls(Campaign(method, found, cases, context), outcomes)
        run.store = store.Store(folder, run.expected_bytes(), claim=None)
        return run

    def expected_bytes(self) -> int:
        entries = len(self.outcomes) * self.campaign.method.rounds
        return 2 * len(self.files()["results.json"]) + entries * BYTES_PER_ENTRY

    def rows(self) -> list[Json]:
        broken = [results.broken_plugin_row(*each) for each in self.campaign.catalog.broken.items()]
        return [results.row(each) for each in self.outcomes] + broken

    def files(self) -> dict[str, str]:
        rows = self.rows()
        self.context["timer"]["issue_rate"] = self.core.full_issue_rate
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
        method, cpus = self.campaign.method, self.campaign.cpus
        obstacles = self.campaign.obstacles()
        for outcome in self.outcomes:
            if outcome.case in obstacles:
                outcome.end(*obstacles[outcome.case])
        live = [each for each in self.outcomes if not each.ended]
        note(f"Measuring {len(live)} cases in {method.rounds} rounds on CPU {cpus[0]}.")
        schedule = Schedule(live, method, cpus)
        start = time.monotonic()
        with away_from(cpus[0]), schedule.stashing():
            with progress("measuring", len(live) * method.rounds) as advance:

                def after_each(name: str) -> None:
                    advance(name)
                    self.checkpoint()

                schedule.run_rounds(after_each)
            seconds = method.make_up * max(time.monotonic() - start, 2.5 * method.spread_seconds)
            if seconds and (wanting := sum(each.wants_make_up for each in live)):
                note(
                    f"Another thread shared the core in rounds of {wanting} cases. Repeating them "
                    f"for up to {seconds:.0f} s."
                )
                schedule.make_up(seconds, lambda _: self.checkpoint())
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


def finish(current: Run, *, show_rows: bool = True) -> int:
    """Measures what is left, saves it whatever happens, and returns the exit status."""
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
    if shown := [row for row in rows if show_rows or row["status"] == "failed"]:
        _print_rows(shown, current.context)
    counts = Counter(row["status"] for row in rows)
    note(f"{', '.join(f'{n} {status}' for status, n in counts.items())}. Results: {folder}")
    if stopped is not None:
        note(f"The run stopped early. `msetbench run --resume {folder}` finishes it.")
        raise stopped
    if folder != current.store.folder:
        raise CommandError(f"cannot write to {current.store.folder}; the results are in {folder}")
    return 1 if counts["failed"] else 0


def run(request: Request) -> int:
    current = Run.begin(request)
    status = finish(current)
    if request.report:
        note(f"Report: {report([current.store.folder])}")
    return status


def resume(folder: Path, plugins: Sequence[Path], cpu: int | None, *, with_report: bool) -> int:
    if current := Run.resume(folder, plugins, cpu):
        status = finish(current)
    else:
        note(f"The run in {folder} has already finished.")
        status = int(any(row["status"] == "failed" for row in read_results(folder).rows))
    if with_report:
        note(f"Report: {report([folder])}")
    return status
