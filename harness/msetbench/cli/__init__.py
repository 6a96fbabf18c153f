"""The command line: options in, exit status out. The work is in `commands`."""

import io
import os
import signal
import sys
from typing import Annotated, NoReturn

import typer
from typer import Option

from msetbench import __version__, native
from msetbench.cli import answering, checking, measuring
from msetbench.errors import CommandError, UsageError
from msetbench.terminal import note

INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for group in (measuring, answering, checking):
    app.add_typer(group.app)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Show it.")] = False,
    cmake_dir: Annotated[bool, Option("--cmake-dir", help="Show the CMake package.")] = False,
) -> None:
    """Check and measure multiset hashes and cryptographic accumulators."""
    if version:
        print(f"msetbench {__version__}")
        raise typer.Exit
    if cmake_dir:
        print((native.native_dir() if native.CHECKOUT else native.PACKAGE) / "cmake")
        raise typer.Exit
    if context.invoked_subcommand is None:
        raise UsageError("no command given: try `msetbench run` or `msetbench --help`")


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
    # Tables hold signs that not every locale has.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    sys.exit(_dispatch())
