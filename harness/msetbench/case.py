"""One thing to measure: an implementation's operation, with every size and parameter fixed."""

import math
from dataclasses import dataclass, field

from msetbench.catalog import Impl, Operation
from msetbench.native import Json
from msetbench.suite import Measure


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
    statistic: str
    measure: Measure = field(compare=False)

    @property
    def params(self) -> dict[str, str]:
        """Everything that was varied and that has no column of its own."""
        shortest, longest = self.lengths
        # Else empty elements would look like none.
        empty = "0" if longest == 0 and self.operation.uses_elements else ""
        varied = {
            "lengths": f"{shortest}-{longest}" if shortest != longest else empty,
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
        """The part of the id that says what is computed, which every implementation agrees on."""
        parts = (f"{name}:{value}" for name, value in (*self.sizes.items(), *self.params.items()))
        return "/".join([self.operation.name, *parts])

    @property
    def id(self) -> str:
        unusual = "" if self.statistic == "median" else f"/statistic:{self.statistic}"
        return f"{self.impl.scheme}/{self.impl.name}/{self.work}{unusual}"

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
            "statistic": self.statistic,
            "precision": self.measure.precision,
            "least_samples": max(math.ceil(self.measure.min_samples / rounds), 8),
            "budget_seconds": self.measure.budget_seconds / rounds,
            "whole_budget_seconds": self.measure.budget_seconds,
        }
