"""How a suite asks for tables and figures of its own (docs/exhibits.md). Results keep a copy."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, model_validator

PLACEHOLDER = re.compile(r"\{([\w-]+)\}")

FIELDS = (
    *("scheme", "impl", "operation", "element_bytes", "batch_size", "set_size", "threads"),
    *("kind", "family", "security_bits", "digest_bytes", "state_bytes", "witness_bytes"),
    *("public_bytes", "statistic"),
)

Value = Literal[
    "ns", "cycles", "cycles_per_byte", "y", "security_bits", "digest_bytes", "digest_bits",
    "state_bytes", "witness_bytes", "public_bytes",
]  # fmt: skip


def _patterns(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value])]


Where = dict[str, Annotated[list[str], BeforeValidator(_patterns)]]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Series(Spec):
    """A column of a table, or a line of a plot; or several, if its label has placeholders."""

    label: str
    where: Where = {}
    by: str | None = None
    value: Value | None = None
    factors: bool = False
    """The figures are ratios, and have no unit."""
    figures: list[tuple[str, PositiveFloat]] | None = None
    """Stated figures for the rows of these names, in place of measured ones."""
    ratio: tuple[str, str] | None = None
    """The labels of two earlier series, to show the first over the second."""
    marginal: bool = False
    """The cost of each further byte, between the two largest element sizes."""
    hidden: bool = False


class Exhibit(Spec):
    title: str
    caption: str = ""
    show: Literal["table", "lines", "points", "ranking"] = "table"
    by: str = "{scheme}"
    """What tells a table's rows apart, or the number on a plot's horizontal axis."""
    heading: str = ""
    value: Value = "ns"
    where: Where = {}
    linear: list[Literal["x", "y"]] = []
    series: Annotated[list[Series], Field(min_length=1)]

    @model_validator(mode="after")
    def _ratios_name_earlier_series(self) -> Self:
        for index, each in enumerate(self.series):
            for label in each.ratio or ():
                if PLACEHOLDER.search(label):
                    raise ValueError(f"the ratio's {label!r} must name one series, not several")
                if label not in [earlier.label for earlier in self.series[:index]]:
                    raise ValueError(f"the ratio's {label!r} is not the label of an earlier series")
        return self

    def fields_of(self, series: Series) -> set[str]:
        """The fields by which the series chooses and tells apart its rows."""
        texts = f"{series.label} {series.by or self.by}"
        return {*self.where, *series.where, *map(str.lower, PLACEHOLDER.findall(texts))}

    def fields(self) -> set[str]:
        return {name for each in self.series for name in self.fields_of(each)}
