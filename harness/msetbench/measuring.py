"""Measures cases in interleaved rounds, with a fresh process for each scheme and round."""

import contextlib
import itertools
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msetbench import native
from msetbench.catalog import Impl
from msetbench.checking import dissenters
from msetbench.native import Json
from msetbench.outcome import Outcome
from msetbench.suite import Measure


def _run_process(
    outcomes: Sequence[Outcome], job: Json, hang_seconds: float, advance: Callable[[str], None]
) -> list[Outcome]:
    """Returns the cases that are still to run because the process died before them."""
    waiting = list(outcomes)
    cases = [each.case.job(prove=not each.rounds) | {"stash": each.stash} for each in outcomes]
    job = job | {"cases": cases}
    problem = "exited early with status 0"
    try:
        for event in native.events(["measure"], job, hang_seconds):
            if event["event"] != "begin":
                outcome = waiting.pop(0)
                outcome.case.impl.require_unchanged()
                outcome.record(event)
                advance(f"{outcome.case.impl.scheme}/{outcome.case.impl.name}")
    except native.RunnerError as error:
        problem = f"{error} while being measured" if error.died else str(error)
    if waiting:
        waiting.pop(0).end("failed", problem)
        advance("")
    return waiting


def _require_agreement(outcomes: Sequence[Outcome]) -> None:
    """The implementations of a scheme must agree on each case's own inputs too."""
    alike: defaultdict[str, dict[Impl, Outcome]] = defaultdict(dict)
    for each in outcomes:
        if each.fingerprint and not each.ended:
            alike[each.case.work][each.case.impl] = each
    for group in alike.values():
        prints = {impl: each.fingerprint for impl, each in group.items()}
        for impl, reason in dissenters(prints, "this case's inputs").items():
            group[impl].end("failed", reason)


@dataclass(frozen=True)
class Schedule:
    outcomes: Sequence[Outcome]
    method: Measure
    cpus: Sequence[int]

    @contextlib.contextmanager
    def stashing(self) -> Iterator[None]:
        """With no room for a scratch folder, each round repeats its set-up."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="msetbench-"))
                for number, each in enumerate(self.outcomes):
                    each.stash = f"{scratch}/{number}"
            yield

    def run_rounds(self, advance: Callable[[str], None]) -> None:
        """Fills in the outcomes. `advance` is called once for each case and round."""
        start = time.monotonic()
        # A short run could lie wholly within one spell of a busy neighbour, and never notice.
        spacing = self.method.spread_seconds / self.method.rounds if self.method.make_up else 0
        for number in range(self.method.rounds):
            time.sleep(max(start + number * spacing - time.monotonic(), 0))
            for group in self._groups(number):
                due = [each for each in group if each.is_due(number)]
                for _ in range(len(group) - len(due)):
                    advance("")
                try:
                    self._run(due, number, advance)
                finally:
                    if number == 0:
                        _require_agreement(group)

    def make_up(self, seconds: float, advance: Callable[[str], None]) -> None:
        """Repeats rounds in which the core was shared, until none is wanted or the time is up."""
        deadline = time.monotonic() + seconds
        for number in itertools.count(self.method.rounds):
            for group in self._groups(number):
                if time.monotonic() >= deadline:
                    return
                self._run([each for each in group if each.wants_make_up], number, advance)
            if not any(each.wants_make_up for each in self.outcomes):
                return

    def _pages(self, outcome: Outcome) -> str:
        return outcome.case.huge_pages or self.method.huge_pages

    def _groups(self, number: int) -> list[list[Outcome]]:
        """The cases of each process.

        The order is new in each round, so that no case always follows the same one or meets the
        same periodic disturbance.
        """
        groups: defaultdict[tuple[str, str], list[Outcome]] = defaultdict(list)
        for each in self.outcomes:
            groups[each.case.impl.scheme, self._pages(each)].append(each)
        shuffler = random.Random(number)
        shuffled = shuffler.sample(list(groups.values()), len(groups))
        return [shuffler.sample(group, len(group)) for group in shuffled]

    def _run(self, waiting: list[Outcome], number: int, advance: Callable[[str], None]) -> None:
        while waiting:
            job = {"round": number, "cpus": self.cpus, "fence": self.method.fence}
            job |= {"huge_pages": self._pages(waiting[0])}
            waiting = _run_process(waiting, job, self.method.hang_seconds, advance)
