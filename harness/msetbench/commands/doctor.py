import json

from msetbench import advice, catalog, machine
from msetbench.native import Json
from msetbench.terminal import plain
from msetbench_report.facts import machine_facts


def _print(context: Json, lacking: dict[str, list[str]]) -> None:
    facts = machine_facts(context)
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name:{width}}  {plain(value)}")
    for reason, names in lacking.items():
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        print(plain(f"Cannot run {', '.join(names[:3])}{more}: {reason}"))
    print("\nWarnings" if context["warnings"] else "\nNo warnings.")
    for warning in context["warnings"]:
        print(f"- {warning['text']}")
        if warning["fix"]:
            print(f"    {warning['fix']}")


def doctor(fence: str | None, cpu: int | None, *, as_json: bool) -> int:
    """Fails only if a chain of known latency is measured wrongly, or a plugin does not load."""
    fence = catalog.resolve("fence", fence or "lfence", ["lfence", "cpuid"])
    found = catalog.load()
    context = machine.survey(fence, "prefer", cpu) | {"libraries": found.libraries}
    context["warnings"] = advice.warnings(context)
    lacking = {reason: [path.name] for path, reason in found.broken.items()}
    for scheme in found.schemes.values():
        for impl in scheme.impls:
            if impl.unavailable:
                lacking.setdefault(impl.unavailable, []).append(f"{scheme.id}/{impl.name}")
    if as_json:
        print(json.dumps(context | {"unavailable": lacking}, indent=2))
    else:
        _print(context, lacking)
    miscalibrated = abs(advice.check_error(context["timer"])) > advice.CHECK_TOLERANCE
    return 1 if miscalibrated or found.broken else 0
