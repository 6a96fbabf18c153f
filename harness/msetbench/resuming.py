"""What an unfinished run keeps of each case, and how another process takes it up."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from msetbench.case import Case
from msetbench.catalog import Catalog
from msetbench.errors import UsageError
from msetbench.native import Json
from msetbench.outcome import Outcome
from msetbench.rounds import Round
from msetbench.suite import Measure
from msetbench_report.facts import identity
from msetbench_report.reader import Run

TARGETS = {"precision", "min_samples", "budget_seconds"}


def progress_of(outcome: Outcome) -> Json:
    case = outcome.case
    return {
        "lengths": case.lengths,
        "duplicates": case.duplicates,
        "huge_pages": case.huge_pages,
        "settings": case.settings,
        "targets": case.measure.model_dump(include=TARGETS),
        "rounds": [asdict(each) for each in outcome.rounds],
        "sizes": outcome.sizes,
        "fingerprint": outcome.fingerprint,
        "ended": outcome.ended,
    }


def checksums(cases: Sequence[Case]) -> dict[str, int]:
    """Of the cases' plugins, which can be rebuilt without a new version or commit."""
    plugins = {case.impl.plugin for case in cases}
    return {path.name: zlib.crc32(path.read_bytes()) for path in sorted(plugins)}


def require_same_setting(folder: Path, then: Json, now: Json) -> None:
    """Rounds from two machines, or of two builds, must not meet in one figure."""
    for name, value in identity(now).items():
        if (old := identity(then)[name]) != value:
            raise UsageError(f"{folder} was measured with another {name}: {old}, and now {value}")
    for name, checksum in now["plugin_checksums"].items():
        if then.get("plugin_checksums", {}).get(name) != checksum:
            raise UsageError(f"{folder} was measured with another build of {name}")


def _outcome(row: Json, catalog: Catalog, method: Mapping[str, object]) -> Outcome:
    scheme = catalog.schemes.get(row["scheme"])
    impl = (
        next((each for each in scheme.impls if each.name == row["impl"]), None) if scheme else None
    )
    if scheme is None or impl is None:
        raise UsageError(f"{row['scheme']}/{row['impl']} is not loaded; give its --plugin again")
    kept = row["progress"]
    shortest, longest = kept["lengths"]
    case = Case(
        impl,
        (scheme.operations | impl.operations)[row["operation"]],
        (shortest, longest),
        *(row["batch_size"], row["set_size"], row["threads"], kept["duplicates"]),
        kept["huge_pages"],
        tuple((name, value) for name, value in kept["settings"]),
        row["statistic"],
        Measure.model_validate({**method, **kept["targets"]}),
    )
    if case.id != row["case_id"]:
        raise ValueError(f"{row['case_id']} does not fit its own settings")
    return Outcome(
        case,
        [Round.from_json(each) for each in kept["rounds"]],
        sizes=dict(kept["sizes"]),
        fingerprint=kept["fingerprint"],
        ended=kept["ended"],
        reason=row["reason"] if kept["ended"] else "",
    )


def restore(stored: Run, catalog: Catalog) -> list[Outcome]:
    # A row without an implementation stands for a plugin that did not load.
    try:
        return [
            _outcome(row, catalog, stored.context["method"]) for row in stored.rows if row["impl"]
        ]
    except (KeyError, ValueError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise UsageError(f"{stored.path} is damaged, and cannot be resumed: {cause}") from None
