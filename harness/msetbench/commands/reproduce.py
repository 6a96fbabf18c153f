import json
from dataclasses import replace
from pathlib import Path

from msetbench import campaign, store, suite
from msetbench.campaign import Request
from msetbench.catalog import resolve
from msetbench.commands.report import read_results
from msetbench.commands.run import Run, finish
from msetbench.errors import UsageError
from msetbench.terminal import note, print_laid_out, print_paragraph
from msetbench_report import paper_tables, reader, verdicts
from msetbench_report.paper_spec import Paper

SUFFIX = "-paper"


def _suite_of(paper: str) -> str:
    """A built-in paper's suite, or else the user's own file."""
    if Path(paper).suffix or "/" in paper:
        return paper
    names = [name.removesuffix(SUFFIX) for name in suite.builtin_suites() if name.endswith(SUFFIX)]
    try:
        return resolve("paper", paper.strip().lower().removesuffix(SUFFIX), names) + SUFFIX
    except UsageError as error:
        raise UsageError(f"{error} The papers are {', '.join(names)}") from None


def _stored(folder: Path, chosen: suite.Suite, own_figures: Path | None) -> reader.Run:
    """An earlier run's rows, under the suite's present tables and claims."""
    run = read_results(folder)
    if (name := run.context["suite"]["name"]) != chosen.name:
        raise UsageError(f"{folder} is a run of the suite {name}, not of {chosen.name}")
    described = run.context["suite"] | campaign.describe(chosen, own_figures)
    return replace(run, context=run.context | {"suite": described})


def _note_unmatched(run: reader.Run, paper: Paper) -> None:
    entries = paper_tables.entries_of(run, paper)
    if lone := [each.figure for each in entries if len(each.cells) == 1]:
        first = f"{lone[0].scheme} {lone[0].operation} in {lone[0].unit}"
        note(
            f"note: {len(lone)} of {len(entries)} given figures have no measured counterpart and "
            f"are shown alone, such as {first}"
        )


def reproduce(request: Request, stored: Path | None, *, as_json: bool) -> int:
    assert request.suite is not None
    chosen = suite.load(name := _suite_of(request.suite))
    if (paper := chosen.contents.paper) is None:
        raise UsageError(f"{name} has no [paper] table, so there is nothing to reproduce")
    if stored is None:
        current = Run.begin(replace(request, suite=name))
        status = finish(current, show_rows=False)
        run, folder = read_results(current.store.folder), current.store.folder
    else:
        run = _stored(stored, chosen, request.published)
        status = int(any(row["status"] == "failed" for row in run.rows))
        if request.out:
            store.require_unused(request.out)
        folder = request.out or store.new_folder(chosen.name)
    if request.published:
        _note_unmatched(run, paper)

    judged = verdicts.judge_all(run)
    findings = json.dumps([each.to_json() for each in judged], indent=1, allow_nan=False)
    if as_json:
        print(findings)
    else:
        print_paragraph(f"{paper.citation} {paper.note}")
        print()
        for table in (*paper_tables.lay_out(run), verdicts.table(run, judged)):
            print_laid_out(table)

    # The plotting libraries take seconds to load, which bad input should not wait for.
    from msetbench_report import export, page

    files = {"verdicts.json": findings + "\n", "report.html": page.render([run])}
    store.write_all(folder, files | export.files_for(page.exhibits_of(run)))
    note(f"Report: {folder / 'report.html'}, with tables/ and figures/ beside it")
    return status
