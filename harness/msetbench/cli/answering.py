"""The commands that answer from stored results."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from msetbench.cli.options import (
    AsJson,
    NoReport,
    Out,
)
from msetbench.errors import UsageError

app = Typer()


Limit = Annotated[int | None, Option(metavar="N", min=0, help="The most bytes that it may have.")]


def _require_finite(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not math.isfinite(value):
            raise UsageError(f"--{name.replace('_', '-')} takes a number, not {value}")


@app.command("report")
def _report(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Folders of runs.")],
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="DIR/report.html for one run, or a new folder under runs/."),
    ] = None,
    export: Annotated[
        bool, Option("--export", help="Also write its tables and figures as files.")
    ] = False,
) -> int:
    """Write one self-contained HTML report from stored results."""
    from msetbench.commands.report import report

    print(report(folders, out, export=export))
    return 0


@app.command("compare")
def _compare(
    folders: Annotated[list[Path], Argument(metavar="A B...", help="The baseline, then others.")],
    effect: Annotated[
        float, Option(metavar="PCT", min=0, help="The smallest change that counts.")
    ] = 5.0,
    fail_above: Annotated[
        float | None,
        Option(metavar="PCT", min=0, help="Exit 1 if a case is surely this much slower."),
    ] = None,
    out: Out = None,
    no_report: NoReport = False,
    as_json: AsJson = False,
) -> int:
    """Compare runs case by case, in time and in cycles."""
    from msetbench.commands.compare import compare

    _require_finite(effect=effect, fail_above=fail_above)
    return compare(folders, effect, fail_above, out, with_report=not no_report, as_json=as_json)


@app.command("recommend")
def _recommend(
    security: Annotated[
        float, Option(metavar="BITS", min=0, help="The class; 4 bits under it still count.")
    ] = 128,
    max_multiplicity: Annotated[
        int | None, Option(metavar="N", min=1, help="The most copies of an element; 1 for sets.")
    ] = None,
    need: Annotated[
        list[str] | None,
        Option(
            metavar="FEATURE",
            help="remove, multiset, merge, membership, non-membership, constant-time, "
            "no-trusted-setup or collision-free.",
        ),
    ] = None,
    max_digest_bytes: Limit = None,
    max_state_bytes: Limit = None,
    max_witness_bytes: Limit = None,
    element_bytes: Annotated[
        int | None, Option(metavar="N", min=0, max=1 << 40, help="The size of an element.")
    ] = None,
    set_size: Annotated[
        int | None, Option(metavar="N", min=1, max=1 << 60, help="An accumulator's members.")
    ] = None,
    mix: Annotated[
        list[str] | None, Option(metavar="OPERATION=WEIGHT,...", help="What the application does.")
    ] = None,
    results: Annotated[Path | None, Option(metavar="DIR", help="Go by this run.")] = None,
    reference: Annotated[bool, Option("--reference", help="Go by the shipped run.")] = False,
    as_json: AsJson = False,
) -> int:
    """Rank the schemes that meet an application's needs, by measured cost."""
    from msetbench.commands.recommend import parse_features, recommend
    from msetbench_report.needs import Needs

    _require_finite(security=security)
    limits = {"digest": max_digest_bytes, "state": max_state_bytes, "witness": max_witness_bytes}
    most_bytes = {name: size for name, size in limits.items() if size is not None}
    features = parse_features(need or [])
    needs = Needs(security, max_multiplicity, features, most_bytes, element_bytes, set_size)
    return recommend(needs, mix or [], results, reference=reference, as_json=as_json)
