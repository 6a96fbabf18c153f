"""A run's context as labelled lines, the same for `doctor` and on the page."""

from msetbench_report import Json


def _pages(pages: Json, system_mode: str) -> str:
    granted = f"{pages['huge_bytes'] >> 20} of {pages['mapped_bytes'] >> 20} MiB granted"
    return f"{pages['mode']}: {granted} (source: {pages['source']}; system setting: {system_mode})"


def _cycles(timer: Json) -> str:
    source = "hardware counter"
    if timer["cycles_source"] == "estimated":
        source = f"estimated from a chain of {timer['calibration_chain']}"
    return f"{timer['cycles_per_tick']:.3f} a tick, {source}"


def identity(context: Json) -> dict[str, str]:
    """What must be equal for rows to count as measured in one setting."""
    machine, build = context["machine"], context["build"]
    return {
        "CPU": f"{machine['cpu']} ({machine['cpu_signature']})",
        "set of CPU features": " ".join(machine["features"]),
        "core type": machine["core_type"],
        "build": f"{build['compiler']}, {build['build_type']}, sanitizers {build['sanitizers']}",
        "version": f"{context['msetbench_version']}, commit {context['commit']}",
        "set of libraries": ", ".join(map(" ".join, sorted(context["libraries"].items()))),
    }


def machine_facts(context: Json) -> dict[str, str]:
    machine, timer, build = context["machine"], context["timer"], context["build"]
    caches = (
        f"L{each['level']} {each['type'].lower()} {each['size'] >> 10} KiB"
        for each in context["caches"]
    )
    libraries = context["libraries"] | {"Google Benchmark": build["google_benchmark"]}
    error = timer["check_measured"] / timer["check_expected"] - 1
    return {
        "CPU": f"{machine['cpu']} ({machine['architecture']}; {machine['cpu_signature']})",
        "Features": " ".join(machine["features"]),
        "Caches": ", ".join(caches),
        "Pinning": f"CPU {machine['pinned_cpu']} of {len(machine['allowed_cpus'])} allowed, "
        f"read back; core type {machine['core_type']}",
        "Frequency": f"governor {machine['governor']}, turbo {machine['turbo']}",
        "SMT": machine["smt"],
        "Hypervisor": machine["hypervisor"],
        "Huge pages": _pages(context["huge_pages"], machine["transparent_huge_pages"]),
        "Timer": f"{timer['counter']} with {timer['fence']} at "
        f"{timer['ticks_per_second'] / 1e6:.1f} MHz; overhead {timer['overhead_ticks']:g} ticks, "
        f"step {timer['step_ticks']:g}",
        "Cycles": _cycles(timer),
        "Known latency": f"a dependent {timer['check_chain']} took {timer['check_measured']:.3f} "
        f"cycles; expected {timer['check_expected']:g} ({error:+.1%})",
        "Issue rate": f"{rate:.1f} idle instructions a cycle at best"
        if (rate := timer.get("issue_rate"))
        else "not measured",
        "System": machine["kernel"],
        "Compiler": f"{build['compiler']}, {build['build_type']}",
        "Libraries": ", ".join(f"{name} {version}" for name, version in libraries.items()),
        "msetbench": f"{context['msetbench_version']}, commit {context['commit']}",
    }
