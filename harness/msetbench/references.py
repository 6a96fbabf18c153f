"""Checks the names by which a suite's exhibits and paper choose rows.

A mistyped one would otherwise show only as an empty table, after the whole run.
"""

from collections.abc import Iterator, Sequence

from msetbench.case import Case
from msetbench.catalog import DEFAULT_IMPL, Catalog, matches
from msetbench.errors import UsageError, unknown
from msetbench.suite import Suite
from msetbench.toml_file import Location
from msetbench_report.exhibit_spec import FIELDS, Where


def _choices(suite: Suite) -> Iterator[tuple[Location, set[str], list[Where]]]:
    """Each place, with the fields that it names and the conditions that it sets."""
    for index, exhibit in enumerate(suite.contents.exhibit):
        wheres = [exhibit.where, *(each.where for each in exhibit.series)]
        yield ("exhibit", index), exhibit.fields(), wheres
    if paper := suite.contents.paper:
        for each in (*paper.row, *paper.claim):
            wheres = [each.where, each.over or {}, each.best, each.best_over]
            yield ("paper",), {name for where in wheres for name in where}, wheres


def check_references(suite: Suite, cases: Sequence[Case], catalog: Catalog) -> None:
    known = set(FIELDS) | {name for case in cases for name in case.params}
    known |= {name for scheme in catalog.schemes.values() for name in scheme.facts["properties"]}
    values = {
        "scheme": {case.impl.scheme for case in cases},
        "impl": {DEFAULT_IMPL, *(case.impl.name for case in cases)},
        "operation": {case.operation.name for case in cases},
    }
    for location, fields, wheres in _choices(suite):
        for name in sorted(fields - known):
            place = suite.source.place((*location, name))
            raise UsageError(f"{place}: {unknown('field', name, known)}")
        for where in wheres:
            for name, valid in values.items():
                for pattern in where.get(name, []):
                    if not any(matches(each, [pattern]) for each in valid):
                        place = suite.source.place(location, pattern)
                        raise UsageError(f"{place}: {unknown(name, pattern, valid)}")
