"""Tables on standard output; notes and progress on standard error."""

import contextlib
import sys
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence

from msetbench_report.tables import Table, flat

MOST_COLUMNS_WITH_DETAIL = 7


def plain(text: str) -> str:
    """One line, without the control characters by which a plugin could steer a terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def note(text: str) -> None:
    with contextlib.suppress(OSError):
        print(plain(text), file=sys.stderr, flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[str]) -> None:
    """Rows are never wrapped or cut, so that they can be searched. Empty columns are left out."""
    kept = [i for i in range(len(header)) if any(row[i] for row in rows)]
    lines = [[plain(row[i]) for i in kept] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.rjust(width) if name in right else cell.ljust(width)
            for cell, width, name in zip(line, widths, lines[0], strict=True)
        )
        print("  ".join(cells).rstrip())
    sys.stdout.flush()


def print_paragraph(text: str, bullet: str = "") -> None:
    wrapper = textwrap.TextWrapper(100, bullet, " " * len(bullet), break_on_hyphens=False)
    for line in wrapper.wrap(plain(text)):
        print(line)


def print_laid_out(table: Table) -> None:
    """With its title and caption, and a blank line after it."""
    heads = [table.heading, *map(flat, table.columns)]
    # Intervals would make a wide table too wide; the report has them.
    detail = len(heads) <= MOST_COLUMNS_WITH_DETAIL
    rows = [
        [flat(head), *(flat(each, detail=detail) for each in cells)] for head, cells in table.rows
    ]
    right = [head for head, numeric in zip(heads[1:], table.numeric, strict=True) if numeric]
    print(plain(table.title))
    print_table(heads, rows, right)
    print_paragraph(table.caption)
    print()


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes} min {seconds:02} s" if minutes else f"{seconds} s"


@contextlib.contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[str], None]]:
    """Yields a function to call after each of `total` steps, with the name of that step.

    It draws only then, and has no thread of its own that could disturb a measurement. The time
    left comes from the mean of all steps, since single steps differ by orders of magnitude.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    live = sys.stderr.isatty()
    columns = (TextColumn(title), BarColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, disable=not live
    )
    task = bar.add_task("", total=total)
    start = shown = time.monotonic()
    done = 0

    def advance(name: str) -> None:
        nonlocal done, shown
        done += 1
        now = time.monotonic()
        if now - shown < (0.2 if live else 10):
            return
        shown = now
        text = f"{done / total:.0%}, about {_duration((now - start) * (total / done - 1))} left"
        if live:
            bar.update(task, completed=done, description=f"{text}  {plain(name)}", refresh=True)
        else:
            note(f"{title}: {text}")

    with bar if live else contextlib.nullcontext():
        yield advance
