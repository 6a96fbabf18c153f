"""Sets the cases of one run against those of a baseline."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from msetbench_report import Json, ratios, wording
from msetbench_report.cells import Cell
from msetbench_report.facts import identity, machine_facts
from msetbench_report.reader import Run

SLOWER, FASTER, SAME, UNCLEAR = "slower", "faster", "same", "unclear"
WORST_NOISE = 2


def verdict(ratio: Cell, effect: float) -> str:
    """A change is called only if the whole interval lies beyond the smallest effect."""
    if ratio.bounds is None:
        return UNCLEAR
    low, high = ratio.bounds
    if low > 1 + effect:
        return SLOWER
    if high < 1 / (1 + effect):
        return FASTER
    return SAME if 1 / (1 + effect) <= low and high <= 1 + effect else UNCLEAR


def _ratio_json(ratio: Cell, effect: float) -> Json:
    low, high = ratio.bounds or (None, None)
    return {"ratio": ratio.value, "low": low, "high": high, "verdict": verdict(ratio, effect)}


@dataclass(frozen=True)
class Pair:
    before: Json
    after: Json
    scheme: Json
    time: Cell
    cycles: Cell

    @property
    def name(self) -> str:
        impls = " → ".join(dict.fromkeys((self.before["impl"], self.after["impl"])))
        parts = (self.scheme["id"], impls, wording.operation(self.after), wording.sizes(self.after))
        return " · ".join(filter(None, parts))

    def is_slower_by(self, share: float) -> bool:
        """Without an interval, only by more than a shared core could explain."""
        if self.time.bounds is None:
            return bool(self.after["ns"] > WORST_NOISE * (1 + share) * self.before["ns"])
        return verdict(self.time, share) == SLOWER


def _measured(run: Run) -> dict[str, Json]:
    return {row["case_id"]: row for row in run.rows if row["ns"] and run.rounds.get(row["case_id"])}


def _defaults(run: Run) -> dict[tuple[str, str], Json]:
    """The rows of each scheme's default implementation, by scheme and the rest of the id."""
    schemes = run.schemes
    return {
        (row["scheme"], name.removeprefix(f"{row['scheme']}/{row['impl']}/")): row
        for name, row in _measured(run).items()
        if schemes[row["scheme"]]["impls"][:1] == [row["impl"]]
    }


@dataclass(frozen=True)
class Comparison:
    base: Run
    other: Run
    effect: float
    """The smallest change that counts, as a share."""

    def _pair(self, before: Json, after: Json) -> Pair:
        then, now = self.base.rounds[before["case_id"]], self.other.rounds[after["case_id"]]
        time, cycles = (
            ratios.shift([each[unit] for each in then], [each[unit] for each in now])
            for unit in ("ns", "cycles")
        )
        return Pair(before, after, self.other.schemes[after["scheme"]], time, cycles)

    @cached_property
    def pairs(self) -> list[Pair]:
        """Equal cases, then each machine's best where the two have different defaults."""
        ours, theirs = _measured(self.base), _measured(self.other)
        matched = [(row, theirs[name]) for name, row in ours.items() if name in theirs]
        best = _defaults(self.other)
        for key, row in _defaults(self.base).items():
            if key in best and best[key]["impl"] != row["impl"]:
                matched.append((row, best[key]))
        return [self._pair(*each) for each in matched]

    @cached_property
    def newly_failed(self) -> list[str]:
        """A row without an implementation is a whole plugin that did not load."""
        worked = _measured(self.base)
        schemes = {row["scheme"] for row in self.other.rows}
        lost_plugin = any(row["scheme"] not in schemes for row in worked.values())
        failed = [row for row in self.other.rows if row["status"] == "failed"]
        return [
            r["case_id"]
            for r in failed
            if r["case_id"] in worked or (lost_plugin and not r["impl"])
        ]

    @property
    def other_is_partial(self) -> bool:
        """It lacks cases of the baseline because it stopped, or because shards are missing."""
        context = self.other.context
        return bool(self.unmatched[0] and (context.get("lacks_shards") or not context["complete"]))

    @cached_property
    def unmatched(self) -> tuple[int, int]:
        """How many cases only the baseline measured, and only the other."""
        ours, theirs = _measured(self.base).keys(), _measured(self.other).keys()
        return len(ours - theirs), len(theirs - ours)

    @cached_property
    def families(self) -> dict[str, list[Pair]]:
        found: dict[str, list[Pair]] = {}
        for each in self.pairs:
            changed = each.before["impl"] != each.after["impl"]
            name = each.scheme["family"] + (", each one's default" if changed else "")
            found.setdefault(name, []).append(each)
        return found

    @cached_property
    def differences(self) -> dict[str, tuple[str, str]]:
        """Of the machines' facts, less those that no two runs share exactly."""
        ours, theirs = machine_facts(self.base.context), machine_facts(self.other.context)
        alike = identity(self.base.context)["CPU"] == identity(self.other.context)["CPU"]
        drifting = {"Known latency", *(("Timer", "Cycles", "Issue rate") if alike else ())}
        return {n: (ours[n], theirs[n]) for n in ours if ours[n] != theirs[n] and n not in drifting}

    def _method_problems(self) -> Iterator[str]:
        a, b = self.base.context, self.other.context
        settings: dict[str, Callable[[Json], object]] = {
            "fences": lambda run: run["method"]["fence"],
            "settings for huge pages": lambda run: run["method"]["huge_pages"],
            "grants of huge pages": lambda run: (
                "some" if run["huge_pages"]["huge_bytes"] else "none"
            ),
            "build types": lambda run: run["build"]["build_type"],
            "use of sanitizers": lambda run: run["build"]["sanitizers"],
            "sources of cycles": lambda run: run["timer"]["cycles_source"],
        }
        for name, setting in settings.items():
            if setting(a) != setting(b):
                yield f"the runs differ in their {name}: {setting(a)} and {setting(b)}"
        rates = [each["timer"].get("issue_rate", 0) for each in (a, b)]
        alike = identity(a)["CPU"] == identity(b)["CPU"]
        if alike and 0 < min(rates) < wording.SHARED_BELOW * max(rates):
            yield f"another thread shared the core all through run {'AB'[rates[1] < rates[0]]}"

    @cached_property
    def problems(self) -> list[str]:
        """Why the ratios may show something other than the machines or the code."""
        found = list(self._method_problems())
        for letter, run in zip("AB", (self.base, self.other), strict=True):
            if not run.context["complete"]:
                found.append(f"run {letter} did not finish")
            if run.context.get("lacks_shards"):
                found.append(f"run {letter} lacks some of its shards")
            if shared := sum(wording.SHARED in row["reason"] for row in run.rows):
                found.append(f"{wording.SHARED} in rounds of {shared} cases of run {letter}")
        if thin := sum(each.time.bounds is None for each in self.pairs):
            found.append(f"{thin} cases have too few rounds for an interval")
        return found

    def to_json(self) -> Json:
        def both(time: Cell, cycles: Cell) -> Json:
            return {
                "time": _ratio_json(time, self.effect),
                "cycles": _ratio_json(cycles, self.effect),
            }

        return {
            "baseline": str(self.base.path),
            "other": str(self.other.path),
            "smallest_effect": self.effect,
            "not_comparable": self.problems,
            "machine_differences": self.differences,
            "newly_failed": self.newly_failed,
            "cases": [
                {"case_id": each.after["case_id"], "baseline_case_id": each.before["case_id"]}
                | {"baseline_ns": each.before["ns"], "ns": each.after["ns"]}
                | both(each.time, each.cycles)
                for each in self.pairs
            ],
            "families": [
                {"family": name, "cases": len(own)} | both(*summary_of(own))
                for name, own in self.families.items()
            ],
        }


def summary_of(pairs: list[Pair]) -> tuple[Cell, Cell]:
    """In time and in cycles."""
    return ratios.typical([each.time for each in pairs]), ratios.typical([e.cycles for e in pairs])
