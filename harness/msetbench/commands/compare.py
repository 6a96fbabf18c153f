import json
from collections.abc import Sequence
from pathlib import Path

from msetbench import store
from msetbench.commands.report import read_results
from msetbench.errors import UsageError
from msetbench.terminal import note, print_laid_out
from msetbench_report import comparison_tables
from msetbench_report.comparison import Comparison


def _regressions(comparison: Comparison, percent: float) -> list[str]:
    slower = [each.name for each in comparison.pairs if each.is_slower_by(percent / 100)]
    if not slower and not comparison.newly_failed:
        cannot = f"--fail-above cannot judge {comparison.other.path}"
        if not any(each.time.bounds for each in comparison.pairs):
            raise UsageError(f"{cannot}: no case has rounds enough for an interval")
        if comparison.other_is_partial:
            raise UsageError(f"{cannot}: it did not finish, or lacks shards")
    return [f"{name} is over {percent:g}% slower" for name in slower] + [
        f"{name} now fails" for name in comparison.newly_failed
    ]


def compare(
    folders: Sequence[Path],
    effect_percent: float,
    fail_above: float | None,
    out: Path | None,
    *,
    with_report: bool,
    as_json: bool,
) -> int:
    if len(folders) < 2:
        raise UsageError("compare takes a baseline run and at least one other")
    base, *others = map(read_results, folders)
    comparisons = [Comparison(base, each, effect_percent / 100) for each in others]
    for each, folder in zip(comparisons, folders[1:], strict=True):
        if not each.pairs and not each.newly_failed:
            raise UsageError(f"{folders[0]} and {folder} have no measured case in common")
    regressions = [
        f"{folder}: {text}"
        for each, folder in zip(comparisons, folders[1:], strict=True)
        for text in ([] if fail_above is None else _regressions(each, fail_above))
    ]
    if out is not None:
        store.require_unused(out)

    if as_json:
        print(json.dumps([each.to_json() for each in comparisons], indent=1, allow_nan=False))
    for each in comparisons:
        if not as_json:
            print(f"A: {base.path.parent}\nB: {each.other.path.parent}\n")
            for table in comparison_tables.lay_out(each):
                print_laid_out(table)
            print(comparison_tables.summary(each))
        for problem in each.problems:
            note(f"warning: not comparable: {problem}")
    if with_report:
        from msetbench_report import comparison_page

        folder = out or store.new_folder("compare")
        store.write_all(folder, comparison_page.files_for(comparisons))
        note(f"Report: {folder / 'report.html'}")
    for text in regressions:
        note(f"regression: {text}")
    return int(bool(regressions))
