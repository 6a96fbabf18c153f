import json

from msetbench import native, results, store
from msetbench.campaign import Campaign, Request, away_from
from msetbench.case import Case
from msetbench.catalog import matches
from msetbench.errors import CommandError, UsageError
from msetbench.native import Json
from msetbench.terminal import note, print_table, progress
from msetbench_report import wording

# The usual limit of test vector leakage assessment. Noise alone passes it once in 150,000 tests.
THRESHOLD = 4.5
FILE = "leakage.json"
BYTES_PER_TEST = 4000


def _testable(campaign: Campaign, request: Request) -> list[Case]:
    """Lengths are public, so they are not mixed. The yardsticks run only when named."""
    unasked = [
        s.id for s in campaign.catalog.yardsticks if not matches(s.id, request.filters.schemes)
    ]
    cases = [
        case
        for case in campaign.cases
        if case.operation.raw_items and case.impl.scheme not in unasked
    ]
    if not cases:
        raise UsageError("none of these operations takes plain elements, so none can be tested")
    for case in cases:
        if (
            case.lengths[0] != case.lengths[1]
            or case.threads > 1
            or case.duplicates
            or case.set_size
        ):
            raise UsageError(
                "a leakage test takes one element length, and no threads, duplicates or set_size"
            )
    return cases


def _record(case: Case, verdict: str, reason: str = "", found: Json | None = None) -> Json:
    found = found or {"samples": 0, "growth": []}
    return {
        "case_id": case.id,
        "scheme": case.impl.scheme,
        "impl": case.impl.name,
        "operation": case.operation.name,
        "case": wording.sizes(case.sizes | {"params": case.params_text}),
        "claim": case.impl.constant_time,
        "verdict": verdict,
        "reason": results.anonymous(reason, case.impl.plugin),
        "t": found["growth"][-1][1] if found["growth"] else None,
        **found,
    }


def _test(case: Case, campaign: Campaign) -> Json:
    method = campaign.method
    job = {
        "round": 0,
        "cpus": campaign.cpus,
        "fence": method.fence,
        "huge_pages": case.huge_pages or method.huge_pages,
        "cases": [case.job(prove=False)],
    }
    try:
        found = native.ask(["leakage"], job, method.hang_seconds)
    except native.RunnerError as error:
        return _record(case, "failed", str(error))
    if not found["growth"]:
        return _record(case, "skipped", "the budget allowed too few samples to tell", found)
    return _record(
        case, "leaks" if found["growth"][-1][1] > THRESHOLD else "not detected", "", found
    )


def _print(tests: list[Json]) -> None:
    header = ["scheme", "impl", "operation", "case", "samples", "|t|", "claim", "verdict"]
    rows = [
        [
            *(each[name] for name in header[:4]),
            f"{each['samples']:,}",
            wording.number(each["t"]),
            "constant time" if each["claim"] else "none",
            ": ".join(filter(None, (each["verdict"], each["reason"]))),
        ]
        for each in tests
    ]
    print_table(header, rows, right=["samples", "|t|"])


def leakage(request: Request) -> int:
    """Fails if a check does, or if an implementation that claims constant time leaks."""
    campaign = Campaign.begin(request, "leakage")
    for path, reason in campaign.catalog.broken.items():
        raise CommandError(f"{path.name} {reason}")
    campaign.cases = _testable(campaign, request)
    context = {"format_version": results.FORMAT_VERSION, "threshold": THRESHOLD} | campaign.context
    tests: list[Json] = []

    def files() -> dict[str, str]:
        return {FILE: json.dumps({"context": context, "leakage": tests}, allow_nan=False)}

    expected = 2 * len(files()[FILE]) + BYTES_PER_TEST * len(campaign.cases)
    kept = store.Store(request.out or store.new_folder("leakage"), expected, claim=FILE)
    try:
        obstacles = campaign.obstacles()
        with away_from(campaign.cpus[0]), progress("testing", len(campaign.cases)) as advance:
            for case in campaign.cases:
                blocked = obstacles.get(case)
                tests.append(_record(case, *blocked) if blocked else _test(case, campaign))
                kept.save(files())
                advance(f"{case.impl.scheme}/{case.impl.name}")
        context["complete"] = True
    finally:
        folder = kept.save_somewhere(files())
        _print(tests)
        note(f"Results: {folder or 'no disk took them'}")
    if request.report and folder is not None:
        from msetbench.commands.report import report

        note(f"Report: {report([folder])}")
    broken = any(each["verdict"] == "leaks" and each["claim"] for each in tests)
    failed = any(each["verdict"] == "failed" for each in tests)
    return 1 if broken or failed or folder != kept.folder else 0
