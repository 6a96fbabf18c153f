import contextlib
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence

from msetbench import measuring, results, store
from msetbench.campaign import Campaign, Request, away_from
from msetbench.errors import CommandError, UsageError
from msetbench.measuring import Outcome
from msetbench.native import Json
from msetbench.terminal import note, print_table, progress
from msetbench_report import wording

CHECKPOINT_SECONDS = 2.0
BYTES_PER_ENTRY = 1200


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


class Run:
    def __init__(self, request: Request) -> None:
        """Everything that bad input can stop happens here, before any measuring."""
        self.campaign = Campaign(request, "quick")
        self.context = self.campaign.context
        self.outcomes = [Outcome(case) for case in self.campaign.cases]
        expected = len(self.files()["results.json"]) * 2
        expected += len(self.outcomes) * self.campaign.method.rounds * BYTES_PER_ENTRY
        self.store = store.Store(request.out or store.new_folder(self.campaign.name), expected)
        try:
            self.store.save(self.files())
        except CommandError as error:
            self.store.abandon()
            raise UsageError(str(error)) from None
        self.next_checkpoint = 0.0

    def rows(self) -> list[Json]:
        broken = [results.broken_plugin_row(*each) for each in self.campaign.catalog.broken.items()]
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
        method, cpus = self.campaign.method, self.campaign.cpus
        obstacles = self.campaign.obstacles()
        for outcome in self.outcomes:
            if outcome.case in obstacles:
                outcome.end(*obstacles[outcome.case])
        live = [each for each in self.outcomes if not each.ended]
        note(f"Measuring {len(live)} cases in {method.rounds} rounds on CPU {cpus[0]}.")
        with away_from(cpus[0]), progress("measuring", len(live) * method.rounds) as advance:

            def after_each(name: str) -> None:
                advance(name)
                self.checkpoint()

            measuring.measure(live, method, cpus, after_each)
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
