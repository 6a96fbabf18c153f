"""What is known of a case so far, and which of its rounds count."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msetbench.case import Case
from msetbench.native import Json
from msetbench.rounds import LEAST_ROUNDS_FOR_INTERVAL, Round
from msetbench_report.wording import SHARED_BELOW


@dataclass
class Core:
    """The pinned core, as all rounds of a run have seen it."""

    full_issue_rate: float = 0


@dataclass
class Outcome:
    case: Case
    rounds: list[Round] = field(default_factory=list)
    core: Core = field(default_factory=Core)
    sizes: dict[str, int] = field(default_factory=dict)
    fingerprint: str = ""
    stash: str = ""
    """A file in which the runner may keep slow set-up for later rounds."""
    ended: str = ""
    """`failed` or `skipped`, once it is clear that the case gives no figure."""
    reason: str = ""

    def _use_up_budget(self, rounds: Sequence[Round]) -> bool:
        spent = sum(each.ns * each.units_per_sample * each.samples for each in rounds)
        return spent >= 1e9 * self.case.measure.budget_seconds

    @property
    def out_of_time(self) -> bool:
        """A round takes at least one sample, so slow calls can use up the later rounds' time."""
        return self._use_up_budget(self.rounds)

    def is_due(self, number: int) -> bool:
        return not (self.ended or self.out_of_time) and len(self.rounds) <= number

    def was_shared(self, one: Round) -> bool:
        """With several threads, the other on the core may be the case's own."""
        return self.case.threads == 1 and one.issue_rate < SHARED_BELOW * self.core.full_issue_rate

    @property
    def _undisturbed(self) -> list[Round]:
        return [each for each in self.rounds if not self.was_shared(each)]

    @property
    def _enough(self) -> int:
        return min(self.case.measure.rounds, LEAST_ROUNDS_FOR_INTERVAL)

    @property
    def wants_make_up(self) -> bool:
        calm = self._undisturbed
        lacking = len(calm) < min(self._enough, len(self.rounds))
        return lacking and not self.ended and not self._use_up_budget(calm)

    @property
    def counted(self) -> list[Round]:
        """The rounds that had the core alone and, if they are too few, the least disturbed others.

        The choice never looks at a round's own figure, so it does not favour lucky ones.
        """
        if self.ended:
            return []
        calm = self._undisturbed
        if len(calm) >= self._enough or self._use_up_budget(calm):
            return calm
        others = sorted(filter(self.was_shared, self.rounds), key=lambda each: -each.issue_rate)
        return calm + others[: self._enough - len(calm)]

    def end(self, status: str, reason: str) -> None:
        self.ended, self.reason = status, reason

    def record(self, event: Json) -> None:
        if event["event"] != "measured":
            self.end(event["event"], event["reason"])
        elif not all(event[name] and event[name] > 0 for name in ("ns", "ticks", "cycles")):
            self.end("failed", "it took no measurable time")
        else:
            self.rounds.append(Round.from_json(event))
            self.core.full_issue_rate = max(self.core.full_issue_rate, event["issue_rate"])
            self.sizes |= event.get("sizes", {})
            self.fingerprint = event.get("fingerprint", self.fingerprint)
