"""The commands that measure."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from msetbench.cli.options import (
    AsJson,
    Budget,
    Cpu,
    Fence,
    Impls,
    MakeUp,
    NoReport,
    Operations,
    Out,
    Plugins,
    Quick,
    Rounds,
    Schemes,
)
from msetbench.errors import UsageError

app = Typer()


def _shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise UsageError(f"--shard takes I/N, with I from 1 to N, not {text!r}")
    return int(found[1]), int(found[2])


@app.command("run")
def _run(
    suite: Annotated[
        str | None, Argument(metavar="[SUITE or FILE]", help="A suite; `quick` by default.")
    ] = None,
    scheme: Schemes = None,
    operation: Operations = None,
    impl: Impls = None,
    plugin: Plugins = None,
    out: Out = None,
    no_report: NoReport = False,
    huge_pages: Annotated[
        str | None, Option(metavar="require|prefer|off", help="Whether to use huge pages.")
    ] = None,
    fence: Fence = None,
    rounds: Rounds = None,
    budget: Budget = None,
    make_up: MakeUp = None,
    cpu: Cpu = None,
    quick: Quick = False,
    shard: Annotated[str | None, Option(metavar="I/N", help="Only part I of N.")] = None,
    resume: Annotated[Path | None, Option(metavar="DIR", help="Finish the run in DIR.")] = None,
    slurm: Annotated[bool, Option("--slurm", help="Run on exclusive Slurm nodes.")] = False,
    partition: Annotated[
        list[str] | None, Option(metavar="NAME", help="With --slurm: once in this partition.")
    ] = None,
    constraint: Annotated[
        list[str] | None, Option(metavar="FEATURE", help="With --slurm: once on this node type.")
    ] = None,
    time_limit: Annotated[
        int | None, Option(metavar="MINUTES", min=1, help="With --slurm: for each job; 120.")
    ] = None,
) -> int:
    """Check and measure a suite, print a table, and write the results and a report."""
    from msetbench.campaign import Request
    from msetbench.commands import run
    from msetbench.plan import Filters

    method: dict[str, object] = {"huge_pages": huge_pages, "fence": fence, "rounds": rounds}
    method |= {"budget_seconds": budget, "make_up": make_up}
    if not slurm and (partition or constraint or time_limit):
        raise UsageError("--partition, --constraint and --time-limit need --slurm")
    if resume is not None:
        chooses = any((suite, scheme, operation, impl, out, quick, shard, slurm))
        if chooses or any(each is not None for each in method.values()):
            raise UsageError(
                "--resume keeps the run's settings: it takes only --plugin, --cpu and --no-report"
            )
        return run.resume(resume, plugin or [], cpu, with_report=not no_report)
    filters = Filters(scheme or [], operation or [], impl or [])
    request = Request(
        suite, filters, plugin or [], out, not no_report, method, cpu, quick, _shard(shard)
    )
    if slurm:
        from msetbench.commands.slurm import Cluster, run_on

        return run_on(Cluster(partition or [], constraint or [], time_limit or 120), request)
    return run.run(request)


@app.command("reproduce")
def _reproduce(
    paper: Annotated[
        str,
        Argument(help="NAME for the built-in suite NAME-paper, or a suite's file."),
    ],
    quick: Quick = False,
    out: Out = None,
    published: Annotated[
        Path | None, Option(metavar="FILE", help="The paper's figures as CSV, in place of ours.")
    ] = None,
    stored: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Use this run, and measure nothing.")
    ] = None,
    as_json: AsJson = False,
    plugin: Plugins = None,
    rounds: Rounds = None,
    budget: Budget = None,
    make_up: MakeUp = None,
    cpu: Cpu = None,
) -> int:
    """Measure a paper's tables beside its figures, and judge its claims."""
    from msetbench.campaign import Request
    from msetbench.commands.reproduce import reproduce
    from msetbench.plan import Filters

    method = {"rounds": rounds, "budget_seconds": budget, "make_up": make_up}
    request = Request(
        paper, Filters(), plugin or [], out, True, method, cpu, quick, None, published
    )
    return reproduce(request, stored, as_json=as_json)


@app.command("leakage")
def _leakage(
    suite: Annotated[
        str | None, Argument(metavar="[SUITE or FILE]", help="A suite; `leakage` by default.")
    ] = None,
    scheme: Schemes = None,
    operation: Operations = None,
    impl: Impls = None,
    plugin: Plugins = None,
    out: Out = None,
    no_report: NoReport = False,
    budget: Budget = None,
    cpu: Cpu = None,
) -> int:
    """Test whether time depends on the elements: Welch's t, fixed against random."""
    from msetbench.campaign import Request
    from msetbench.commands.leakage import leakage
    from msetbench.plan import Filters

    filters = Filters(scheme or [], operation or [], impl or [])
    method = {"budget_seconds": budget, "rounds": 1}
    return leakage(Request(suite, filters, plugin or [], out, not no_report, method, cpu))
