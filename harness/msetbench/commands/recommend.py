import contextlib
import json
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from msetbench import catalog, machine, native
from msetbench.catalog import resolve
from msetbench.commands.report import read_results
from msetbench.errors import UsageError
from msetbench.native import Json
from msetbench.terminal import print_laid_out, print_paragraph
from msetbench_report import recommendation, wording
from msetbench_report.needs import FEATURES, Needs
from msetbench_report.reader import Run
from msetbench_report.recommendation import Recommendation

WINNERS = 3
MOST_LOCAL_RUNS = 50


def _words(options: Sequence[str]) -> list[str]:
    return [word.strip() for option in options for word in option.split(",") if word.strip()]


def parse_features(options: Sequence[str]) -> frozenset[str]:
    return frozenset(resolve("need", word, FEATURES) for word in _words(options))


def _mix(options: Sequence[str], schemes: dict[str, catalog.Scheme]) -> dict[str, float]:
    known = {name for each in schemes.values() for name in each.to_json()["capabilities"]}
    known &= {name for each in schemes.values() for name in each.operations}
    mix: dict[str, float] = {}
    for word in _words(options):
        name, equals, share = word.partition("=")
        name = resolve("operation", name, sorted(known))
        try:
            weight = float(share) if equals else 1.0
        except ValueError:
            weight = math.nan
        if not 0 < weight < 1e18:
            raise UsageError(f"--mix takes OPERATION=WEIGHT with a positive weight, not {word!r}")
        mix[name] = mix.get(name, 0) + weight
    return mix


def _measured_here(run: Run, here: Json) -> bool:
    there = run.context["machine"]
    return all(there[name] == here[name] for name in ("cpu", "cpu_signature", "features"))


def _sources(chosen: Path | None, here: Json, *, reference: bool) -> Iterator[list[Run]]:
    """Sets of runs to try in turn, each with the most wanted run first."""
    if chosen is not None:
        yield [read_results(chosen)]
        return
    if not reference:
        paths = sorted(Path("runs").glob("*/results.json"), key=lambda p: -p.lstat().st_mtime)
        local = []
        for path in paths[:MOST_LOCAL_RUNS]:
            # It may be damaged, or of a later release, and was not asked for.
            with contextlib.suppress(UsageError):
                local.append(read_results(path))
        yield [each for each in local if _measured_here(each, here)]
    shipped = map(read_results, sorted((native.DATA / "results").glob("*/results.json")))
    yield sorted(shipped, key=lambda each: not _measured_here(each, here))


def _source(found: Recommendation, here: Json) -> Json:
    run = found.run
    shipped = run.path.resolve().is_relative_to(native.DATA / "results")
    kind = "reference" if shipped else "this machine" if _measured_here(run, here) else "other"
    names = {
        "reference": "the shipped reference run, not this machine",
        "this machine": "this machine's results",
        "other": "another machine's results",
    }
    cpu, suite, day = (
        run.context["machine"]["cpu"],
        run.context["suite"]["name"],
        run.context["date"],
    )
    text = f"Costs are from {names[kind]}: {suite} on {cpu}, {day[:10]} ({run.path.parent})."
    if shipped or any(recommendation.UNMEASURED in each for each in found.excluded.values()):
        text += " `msetbench run full` measures every scheme here."
    return {"kind": kind, "path": str(run.path), "cpu": cpu, "suite": suite, "text": text}


def _print(found: Recommendation, source: Json) -> None:
    print_paragraph(source["text"])
    print_paragraph(found.needs.describe())
    print()
    if found.ranking:
        print_laid_out(recommendation.table(found))
    else:
        print("No scheme meets these needs.\n")
    for each in found.ranking[:WINNERS]:
        print_paragraph(f"Know this about {each.scheme['id']}:")
        for caveat in each.caveats:
            print_paragraph(caveat, "- ")
        print()
    print("Excluded")
    by_reason: dict[str, list[str]] = {}
    for name, reason in found.excluded.items():
        by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        print_paragraph(f"{reason}: {', '.join(sorted(names, key=wording.natural_order))}", "- ")


def recommend(
    needs: Needs, mix: Sequence[str], results: Path | None, *, reference: bool, as_json: bool
) -> int:
    if results is not None and reference:
        raise UsageError("give --results or --reference, not both")
    offered = catalog.load().schemes
    needs = replace(needs, mix=_mix(mix, offered))
    schemes = {name: each.to_json() for name, each in offered.items()}
    here = machine.System().facts(sorted(os.sched_getaffinity(0)))
    found = None
    for runs in _sources(results, here, reference=reference):
        # Today's facts about a scheme replace those of the day of the run.
        tried = [recommendation.recommend(run, needs, run.schemes | schemes) for run in runs]
        found = max(tried, key=lambda each: len(each.ranking), default=found)
        if found and found.ranking:
            break
    if found is None:
        raise UsageError("there are no results to go by: `msetbench run full` makes some")
    source = _source(found, here)
    if as_json:
        print(json.dumps({"source": source} | found.to_json(), indent=1, allow_nan=False))
    else:
        _print(found, source)
    return 0
