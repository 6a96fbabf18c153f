"""The machine's facts, and the choice of cores. It only reads, and records no host or user name."""

import os
import platform
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from msetbench import __version__, native
from msetbench.errors import UsageError
from msetbench.native import Json

PROBES = 3
_FEATURES = (
    *("sse4_1", "pclmulqdq", "aes", "avx2", "bmi2", "adx", "sha_ni", "vaes", "vpclmulqdq", "gfni"),
    *("avx512f", "avx512bw", "avx512vl", "avx512vbmi", "avx512ifma", "asimd", "pmull", "sha2"),
    *("sha3", "sve"),
)


def parse_cpu_list(text: str) -> set[int]:
    """The kernel's form: "0-3,8"."""
    cpus: set[int] = set()
    for part in filter(None, text.strip().split(",")):
        first, _, last = part.partition("-")
        cpus.update(range(int(first), int(last or first) + 1))
    return cpus


@dataclass(frozen=True)
class System:
    """/sys and /proc under `root`."""

    root: Path = Path("/")

    def read(self, path: str) -> str:
        try:
            return (self.root / path).read_text(errors="replace").strip()
        except OSError:
            return ""

    def cpu_file(self, path: str) -> str:
        return self.read(f"sys/devices/system/cpu/{path}")

    def siblings(self, cpu: int) -> set[int]:
        return parse_cpu_list(self.cpu_file(f"cpu{cpu}/topology/thread_siblings_list")) | {cpu}

    def capacity(self, cpu: int) -> int:
        """Larger for the faster core type of a hybrid CPU."""
        if cpu in parse_cpu_list(self.read("sys/devices/cpu_atom/cpus")):
            return 1
        return int(self.cpu_file(f"cpu{cpu}/cpu_capacity") or 1024)

    def core_type(self, cpu: int) -> str:
        capacities = {self.capacity(each) for each in parse_cpu_list(self.cpu_file("online"))}
        if len(capacities) < 2:
            return "uniform"
        return "performance" if self.capacity(cpu) == max(capacities) else "efficiency"

    def order_cpus(self, allowed: set[int], first: int | None = None) -> list[int]:
        """Best first: fast cores, away from CPU 0 and its interrupts, one thread of each core."""
        if first is not None and first not in allowed:
            names = ", ".join(map(str, sorted(allowed)))
            raise UsageError(f"CPU {first} is not among those that this process may use: {names}")
        isolated = parse_cpu_list(self.cpu_file("isolated"))
        ranked = sorted(
            allowed,
            key=lambda cpu: (
                cpu != first,
                -self.capacity(cpu),
                cpu not in isolated,
                0 in self.siblings(cpu),
                cpu == 0,
                cpu,
            ),
        )
        leaders: list[int] = []
        for cpu in ranked:
            if self.siblings(cpu).isdisjoint(leaders):
                leaders.append(cpu)
        return leaders + [cpu for cpu in ranked if cpu not in leaders]

    def cpu_info(self, cpu: int) -> dict[str, str]:
        for block in self.read("proc/cpuinfo").split("\n\n"):
            pairs = (line.partition(":") for line in block.splitlines())
            info = {key.strip(): value.strip() for key, _, value in pairs}
            if info.get("processor") == str(cpu):
                return info
        return {}

    def turbo(self) -> str:
        if no_turbo := self.cpu_file("intel_pstate/no_turbo"):
            return "off" if no_turbo == "1" else "on"
        return {"0": "off", "1": "on"}.get(self.cpu_file("cpufreq/boost"), "unknown")

    def hypervisor(self, flags: set[str]) -> str:
        if named := self.read("sys/hypervisor/type"):
            return named
        if "hypervisor" not in flags:
            return "none" if "fpu" in flags else "unknown"
        clocks = self.read("sys/devices/system/clocksource/clocksource0/available_clocksource")
        known = {"kvm": "KVM", "hyperv": "Hyper-V", "xen": "Xen"}
        return next((name for word, name in known.items() if word in clocks), "present")

    def facts(self, cpus: Sequence[int]) -> Json:
        cpu = cpus[0]
        info = self.cpu_info(cpu)
        flags = set((info.get("flags") or info.get("Features", "")).split())
        identity = ("vendor_id", "cpu family", "model", "stepping", "CPU implementer", "CPU part")
        signature = ", ".join(f"{key} {info[key]}" for key in identity if key in info)
        huge = self.read("sys/kernel/mm/transparent_hugepage/enabled")
        return {
            "cpu": info.get("model name") or signature or "unknown",
            "cpu_signature": signature,
            "architecture": platform.machine(),
            "features": [name for name in _FEATURES if name in flags],
            "allowed_cpus": list(cpus),
            "core_type": self.core_type(cpu),
            "smt_siblings": sorted(self.siblings(cpu) - {cpu}),
            "smt": self.cpu_file("smt/control") or "unknown",
            "governor": self.cpu_file(f"cpu{cpu}/cpufreq/scaling_governor") or "unknown",
            "turbo": self.turbo(),
            "hypervisor": self.hypervisor(flags),
            "invariant_counter": "tsc" not in flags or {"constant_tsc", "nonstop_tsc"} <= flags,
            "transparent_huge_pages": huge.partition("[")[2].partition("]")[0] or "unavailable",
            "kernel": f"Linux {platform.release()}",
        }


def commit() -> str:
    if native.CHECKOUT is None or not (native.CHECKOUT / ".git").exists():
        return "unknown"
    command = ["git", "-C", str(native.CHECKOUT), "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return "unknown"


def survey(fence: str, huge_pages: str, first_cpu: int | None = None) -> Json:
    """What the system says of itself, and what pinned runners were really granted."""
    system = System()
    cpus = system.order_cpus(os.sched_getaffinity(0), first_cpu)
    job = {"cpus": cpus, "fence": fence, "huge_pages": huge_pages}
    try:
        probes = [native.ask(["probe"], job) for _ in range(PROBES)]
    except native.RunnerError as error:
        raise UsageError(f"{error}; `msetbench doctor` shows what this machine grants") from None
    # One process can meet a busy neighbour throughout, as one round of a case can.
    middle = median(each["timer"]["check_measured"] for each in probes)
    probe = next(each for each in probes if each["timer"]["check_measured"] == middle)
    return {
        **probe["google_benchmark"],
        "executable": "msetbench",
        "msetbench_version": __version__,
        "commit": commit(),
        "machine": system.facts(cpus) | {"pinned_cpu": probe["pinned_cpu"]},
        "huge_pages": probe["huge_pages"] | {"mode": huge_pages},
        "timer": probe["timer"]
        | {"issue_rate": max(each["timer"]["issue_rate"] for each in probes)},
        "build": probe["build"],
    }
