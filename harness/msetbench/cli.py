"""The command line: options in, exit status out. The work is in `commands`."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from typer import Argument, Option

from msetbench import __version__
from msetbench.errors import CommandError, UsageError
from msetbench.terminal import note

INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE", help="Also load this plugin.")
]
Schemes = Annotated[list[str] | None, Option("--scheme", metavar="GLOB", help="These schemes.")]
Impls = Annotated[
    list[str] | None, Option("--impl", metavar="GLOB", help="These implementations, or `default`.")
]
Operations = Annotated[
    list[str] | None, Option("--operation", metavar="GLOB", help="These operations.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The results' folder; a new one in runs/.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html.")]
Budget = Annotated[float | None, Option(metavar="SECONDS", help="Sampling time for each case.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Cpu = Annotated[int | None, Option(metavar="N", help="Pin to this CPU.")]
Fence = Annotated[str | None, Option(metavar="lfence|cpuid", help="What brackets a sample.")]


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context, version: Annotated[bool, Option("--version", help="Show it.")] = False
) -> None:
    """Check and measure multiset hashes and cryptographic accumulators."""
    if version:
        print(f"msetbench {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        raise UsageError("no command given: try `msetbench run` or `msetbench --help`")


@app.command("list")
def _list(as_json: AsJson = False, scheme: Schemes = None, plugin: Plugins = None) -> int:
    """List the schemes, and the implementations that run on this CPU."""
    from msetbench.commands.listing import list_schemes

    return list_schemes(scheme or [], plugin or [], as_json=as_json)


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
    rounds: Annotated[int | None, Option(metavar="N", help="Processes for each case.")] = None,
    budget: Budget = None,
    cpu: Cpu = None,
) -> int:
    """Check and measure a suite, print a table, and write the results and a report."""
    from msetbench.campaign import Request
    from msetbench.commands.run import run
    from msetbench.plan import Filters

    method = {"huge_pages": huge_pages, "fence": fence, "rounds": rounds, "budget_seconds": budget}
    filters = Filters(scheme or [], operation or [], impl or [])
    return run(Request(suite, filters, plugin or [], out, not no_report, method, cpu))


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


@app.command("digest")
def _digest(
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="Standard input if none, or for -.")
    ] = None,
    scheme: Annotated[
        str | None, Option(metavar="ID", help="The scheme. A saved state names its own.")
    ] = None,
    remove: Annotated[
        list[str] | None, Option(metavar="FILE", help="Take this file's elements away.")
    ] = None,
    line_format: Annotated[
        str, Option("--format", metavar="lines|hex|counts", help="What a line holds.")
    ] = "lines",
    null: Annotated[bool, Option("--null", "-z", help="NUL ends a record, not a newline.")] = False,
    key_file: Annotated[
        Path | None, Option(metavar="FILE", help="A secret key, in hex or as raw bytes.")
    ] = None,
    native: Annotated[bool, Option("--native", help="Print it as its own system does.")] = False,
    save: Annotated[str | None, Option(metavar="STATE", help="Save the result here.")] = None,
    resume: Annotated[
        list[str] | None, Option(metavar="STATE", help="Go on from this saved state.")
    ] = None,
    merge: Annotated[list[str] | None, Option(metavar="STATE", help="Add a saved state.")] = None,
    subtract: Annotated[
        list[str] | None, Option(metavar="STATE", help="Take a saved state away.")
    ] = None,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, max=1024, help="One for each CPU, up to 16.")
    ] = None,
    impl: Annotated[str | None, Option(metavar="NAME", help="The fastest by default.")] = None,
    batch: Annotated[
        int, Option(metavar="N", min=1, max=1 << 24, help="Elements a call; 1 adds one at a time.")
    ] = 1024,
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of the scheme.")
    ] = None,
    plugin: Plugins = None,
) -> NoReturn:
    """Print the digest of the multiset of all lines of the files."""
    from msetbench.commands.digest import Job, digest

    digest(
        Job(
            scheme=scheme,
            impl=impl,
            params=param or [],
            key_file=key_file,
            plugins=plugin or [],
            files=files or [],
            removed=remove or [],
            line_format=line_format,
            null=null,
            batch=batch,
            threads=threads,
            resumed=resume or [],
            merged=merge or [],
            subtracted=subtract or [],
            save=save,
            native_form=native,
        )
    )


@app.command("verify")
def _verify(scheme: Schemes = None, impl: Impls = None, plugin: Plugins = None) -> int:
    """Check known answers, laws, and agreement between implementations."""
    from msetbench.commands.verify import verify

    return verify(scheme or [], impl or [], plugin or [])


@app.command("doctor")
def _doctor(as_json: AsJson = False, fence: Fence = None, cpu: Cpu = None) -> int:
    """Show what this machine grants, and how to get the rest. It changes nothing."""
    from msetbench.commands.doctor import doctor

    return doctor(fence, cpu, as_json=as_json)


@app.command("report")
def _report(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Folders of runs.")],
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="DIR/report.html for one run, or a new folder under runs/."),
    ] = None,
) -> int:
    """Write one self-contained HTML report from stored results."""
    from msetbench.commands.report import report

    print(report(folders, out))
    return 0


def _dispatch() -> int:
    try:
        status = app(prog_name="msetbench", standalone_mode=False)
        sys.stdout.flush()
        return int(status or 0)
    except CommandError as error:
        note(f"msetbench: {error}")
        return error.status
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            note(f"msetbench: {error}")
        # Python would otherwise try the same output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        # Typer's own usage errors, whose base class is not public in every version.
        if not hasattr(error, "format_message"):
            raise
        note(f"msetbench: {error.format_message()}")
        return UsageError.status


def main() -> NoReturn:
    # A scheduler's time limit, or a closed terminal, keeps finished rows as Ctrl-C does.
    for each in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(each) is not signal.SIG_IGN:
            signal.signal(each, signal.default_int_handler)
    sys.exit(_dispatch())
