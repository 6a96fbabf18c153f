"""What in a machine's facts makes its figures less trustworthy, and the command that mends it."""

from collections.abc import Iterator

from msetbench.native import Json

CHECK_TOLERANCE = 0.05
_CPU = "/sys/devices/system/cpu"


def check_error(timer: Json) -> float:
    """How far the chain of known latency was measured from its true cost, as a share."""
    return float(timer["check_measured"] / timer["check_expected"] - 1)


def _set(path: str, value: str) -> str:
    return f"echo {value} | sudo tee {path}"


def _clock(timer: Json, machine: Json) -> Iterator[tuple[str, str]]:
    if timer["cycles_source"] == "estimated":
        problem = timer["counter_problem"]
        yield (
            f"Cycles are estimated from a chain of {timer['calibration_chain']} instructions, "
            f"as there is no hardware cycle counter to use ({problem}).",
            "sudo sysctl kernel.perf_event_paranoid=2" if problem == "not permitted" else "",
        )
    if abs(error := check_error(timer)) > CHECK_TOLERANCE:
        yield f"A chain of known latency was measured {error:+.0%} off: distrust the cycles.", ""
    if not machine["invariant_counter"]:
        yield "The time-stamp counter may change its rate, which makes times wrong.", ""
    if timer["fence"] == "cpuid" and machine["hypervisor"] != "none":
        yield "CPUID traps in a virtual machine and disturbs the caches: use the lfence fence.", ""


def _core(machine: Json) -> Iterator[tuple[str, str]]:
    cpu = machine["pinned_cpu"]
    if machine["hypervisor"] not in ("none", "unknown"):
        yield "This is a virtual machine: unseen neighbours may share its cores and caches.", ""
    if cpu == 0:
        yield "The run is on CPU 0, which usually serves the most interrupts.", ""
    if machine["core_type"] == "efficiency":
        yield f"CPU {cpu} is an efficiency core.", ""
    if machine["governor"] not in ("performance", "unknown"):
        yield (
            f"The governor of CPU {cpu} is {machine['governor']}, so its speed varies.",
            _set(f"{_CPU}/cpu{cpu}/cpufreq/scaling_governor", "performance"),
        )
    if machine["turbo"] == "on":
        intel = "GenuineIntel" in machine["cpu_signature"]
        yield (
            "Turbo is on, so times depend on heat and on the other cores' load.",
            _set(f"{_CPU}/intel_pstate/no_turbo", "1")
            if intel
            else _set(f"{_CPU}/cpufreq/boost", "0"),
        )
    if machine["smt_siblings"]:
        yield (
            f"CPU {cpu} shares its core with CPU {machine['smt_siblings'][0]}.",
            _set(f"{_CPU}/smt/control", "off"),
        )


def _rest(context: Json) -> Iterator[tuple[str, str]]:
    pages, build = context["huge_pages"], context["build"]
    if pages["mode"] != "off" and pages["huge_bytes"] < pages["mapped_bytes"]:
        never = context["machine"]["transparent_huge_pages"] == "never"
        yield (
            "Huge pages were not granted, so table look-ups pay for TLB misses.",
            _set("/sys/kernel/mm/transparent_hugepage/enabled", "madvise")
            if never
            else "sudo sysctl vm.nr_hugepages=256",
        )
    if context["load_avg"] and context["load_avg"][0] > max(context["num_cpus"] / 2, 1):
        yield f"The machine was busy: its load was {context['load_avg'][0]:.1f}.", ""
    if build["sanitizers"] or build["build_type"] != "Release":
        yield "This is not a plain release build, so its figures say little.", ""


def warnings(context: Json) -> list[Json]:
    """Each has a `text` and a `fix`, which is empty where no command helps."""
    machine = context["machine"]
    found = (*_clock(context["timer"], machine), *_core(machine), *_rest(context))
    return [{"text": text, "fix": fix} for text, fix in found]
