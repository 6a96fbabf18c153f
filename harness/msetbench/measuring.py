"""Measures cases in interleaved rounds, with a fresh process for each scheme and round."""

import contextlib
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msetbench import native
from msetbench.case import Case
from msetbench.catalog import Impl
from msetbench.checking import dissenters
from msetbench.native import Json
from msetbench.rounds import Round
from msetbench.suite import Measure


@dataclass
class Outcome:
    """What is known of a case so far."""

    case: Case
    rounds: list[Round] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    fingerprint: str = ""
    stash: str = ""
    """A file in which the runner may keep slow set-up for later rounds."""
    ended: str = ""
    """`failed` or `skipped`, once it is clear that the case gives no figure."""
    reason: str = ""

    @property
    def out_of_time(self) -> bool:
        """A round takes at least one sample, so slow calls can use up the later rounds' time."""
        spent = sum(each.ns * each.units_per_sample * each.samples for each in self.rounds)
        return spent >= 1e9 * self.case.measure.budget_seconds

    def end(self, status: str, reason: str) -> None:
        self.ended, self.reason = status, reason

    def record(self, event: Json) -> None:
        if event["event"] != "measured":
            self.end(event["event"], event["reason"])
        elif not all(event[name] and event[name] > 0 for name in ("ns", "ticks", "cycles")):
            self.end("failed", "it took no measurable time")
        else:
            self.rounds.append(Round.from_json(event))
            self.sizes |= event.get("sizes", {})
            self.fingerprint = event.get("fingerprint", self.fingerprint)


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


def measure(
    outcomes: Sequence[Outcome],
    method: Measure,
    cpus: Sequence[int],
    advance: Callable[[str], None],
) -> None:
    """Fills in the outcomes. `advance` is called once for each case and round."""
    with contextlib.ExitStack() as stack:
        # With no room for a scratch folder, each round repeats its set-up.
        with contextlib.suppress(OSError):
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="msetbench-"))
            for number, each in enumerate(outcomes):
                each.stash = f"{scratch}/{number}"
        _run_rounds(outcomes, method, cpus, advance)


def _run_rounds(
    outcomes: Sequence[Outcome],
    method: Measure,
    cpus: Sequence[int],
    advance: Callable[[str], None],
) -> None:
    groups: defaultdict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for each in outcomes:
        groups[each.case.impl.scheme, each.case.huge_pages or method.huge_pages].append(each)

    for number in range(method.rounds):
        # A new order each round, so that no case always follows the same one or meets the same
        # periodic disturbance.
        shuffler = random.Random(number)
        for (_, huge_pages), group in shuffler.sample(list(groups.items()), len(groups)):
            shuffled = shuffler.sample(group, len(group))
            waiting = [each for each in shuffled if not (each.ended or each.out_of_time)]
            for _ in range(len(group) - len(waiting)):
                advance("")
            job = {"round": number, "cpus": cpus, "fence": method.fence, "huge_pages": huge_pages}
            try:
                while waiting:
                    waiting = _run_process(waiting, job, method.hang_seconds, advance)
            finally:
                if number == 0:
                    _require_agreement(group)
