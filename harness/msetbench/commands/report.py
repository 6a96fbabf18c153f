from collections.abc import Sequence
from pathlib import Path

from msetbench import store
from msetbench.errors import CommandError, UsageError
from msetbench_report import ResultsError
from msetbench_report.reader import read_run


def report(folders: Sequence[Path], out: Path | None = None) -> Path:
    """Writes the page and returns its path."""
    try:
        runs = [read_run(folder) for folder in folders]
    except ResultsError as error:
        raise UsageError(str(error)) from None
    if out is None:
        out = runs[0].path.parent if len(runs) == 1 else store.new_folder("report")
    if out.is_dir() or not out.suffix:
        out /= "report.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--out takes a folder or an .html file, not {out}")
    # The plotting libraries take seconds to load, which bad input should not wait for.
    from msetbench_report.page import render

    page = render(runs)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        store.write_atomically(out, page)
    except OSError as error:
        raise CommandError(f"cannot write {out}: {error.strerror}") from None
    return out
