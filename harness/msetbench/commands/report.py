from collections.abc import Sequence
from pathlib import Path

from msetbench import store
from msetbench.errors import UsageError
from msetbench_report import ResultsError
from msetbench_report.reader import Leakage, Run
from msetbench_report.shards import read_all


def read_everything(places: Sequence[Path]) -> list[Run | Leakage]:
    try:
        return read_all(places)
    except ResultsError as error:
        raise UsageError(str(error)) from None


def read_results(place: Path) -> Run:
    """The one run of a folder or file, which may be in shards."""
    first, *others = read_everything([place])
    if others:
        raise UsageError(f"{place} holds {len(others) + 1} runs that are not pooled; name one")
    if not isinstance(first, Run):
        raise UsageError(f"{place} holds a leakage test, which has no costs")
    return first


def report(folders: Sequence[Path], out: Path | None = None, *, export: bool = False) -> Path:
    """Writes the page and returns its path."""
    runs = read_everything(folders)
    if out is None:
        out = store.new_folder("report") if len(folders) > 1 else folders[0]
        out = out if out.is_dir() else out.parent
    if out.is_dir() or not out.suffix:
        out /= "report.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--out takes a folder or an .html file, not {out}")
    # The plotting libraries take seconds to load, which bad input should not wait for.
    from msetbench_report import page

    store.write_all(out.parent, {out.name: page.render(runs)})
    if export:
        from msetbench_report.export import files_for

        for number, run in enumerate(runs, 1):
            folder = out.parent / (f"run-{number}" if len(runs) > 1 else "")
            if isinstance(run, Run):
                store.write_all(folder, files_for(page.exhibits_of(run)))
    return out
