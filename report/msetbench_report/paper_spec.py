"""How a suite ties its rows to a paper's figures and claims (docs/reproducing.md)."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from msetbench_report.exhibit_spec import Spec, Value, Where


class Figure(Spec):
    """One published value."""

    table: str = ""
    machine: str = ""
    scheme: str
    operation: str = ""
    bytes: str = ""
    """A size, `long` for the marginal cost, or nothing."""
    value: Annotated[float, Field(gt=1e-30, lt=1e30)]
    unit: str


class Quantity(Spec):
    """One case's figure, or the ratio of two. Each later condition replaces fields of `where`."""

    where: Where = {}
    over: Where | None = None
    """The case to divide by."""
    best: Where = {}
    """What today's best changes in both cases, besides taking the default implementation."""
    best_over: Where = {}
    value: Value | None = None


class Counterpart(Quantity):
    """What is measured for the published figures that match."""

    published: Where


class Claim(Quantity):
    text: str
    source: str
    kind: Literal["ordering", "ratio", "rate"]
    at_least: PositiveFloat | None = None
    at_most: PositiveFloat | None = None

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if (self.over is None) != (self.kind == "rate"):
            raise ValueError("an ordering or a ratio needs `over`, and a rate has none")
        if (self.kind == "ordering") != (self.at_least is None and self.at_most is None):
            raise ValueError("a ratio or a rate needs at_least or at_most, and an ordering neither")
        if self.at_least and self.at_most and self.at_least > self.at_most:
            raise ValueError("at_least is above at_most")
        return self


class Paper(Spec):
    citation: str
    figures: str
    """A CSV file, relative to the suite."""
    note: str = ""
    machine: str = "*"
    """Whose figures are set against the measured ones."""
    impls: list[str]
    """The implementations that are the paper's own algorithms."""
    where: Where = {}
    """Conditions for every case, unless a row or a claim replaces them."""
    row: list[Counterpart] = []
    claim: list[Claim] = []
