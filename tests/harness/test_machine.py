"""A made-up hybrid laptop: two fast cores with two threads each, and two slow cores."""

import json

import pytest

from msetbench import advice
from msetbench.machine import System
from support.native import ROOT

CPU = "sys/devices/system/cpu"
FILES = {
    f"{CPU}/online": "0-5",
    **{f"{CPU}/cpu{n}/topology/thread_siblings_list": "0-1" for n in (0, 1)},
    **{f"{CPU}/cpu{n}/topology/thread_siblings_list": "2,3" for n in (2, 3)},
    f"{CPU}/cpu2/cpufreq/scaling_governor": "powersave",
    f"{CPU}/intel_pstate/no_turbo": "0",
    "sys/devices/cpu_atom/cpus": "4-5",
    "sys/kernel/mm/transparent_hugepage/enabled": "always madvise [never]",
    "proc/cpuinfo": "\n\n".join(
        f"processor\t: {n}\nvendor_id\t: GenuineIntel\nmodel name\t: Laptop\nflags\t: fpu tsc avx2"
        for n in range(6)
    ),
}


@pytest.fixture
def laptop(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    return System(tmp_path)


def test_fast_cores_away_from_cpu_0_come_first(laptop):
    assert laptop.order_cpus(set(range(6))) == [2, 1, 4, 5, 3, 0]
    assert laptop.order_cpus({0, 1}) == [1, 0]
    assert laptop.order_cpus({0}) == [0]
    assert laptop.order_cpus(set(range(6)), first=5)[0] == 5
    assert laptop.core_type(5) == "efficiency"


def test_each_hazard_gets_its_command(laptop):
    fixture = ROOT / "tests" / "fixtures" / "results-v1" / "results.json"
    context = json.loads(fixture.read_text())["context"]
    context["machine"] = laptop.facts([2]) | {"pinned_cpu": 2}
    context["huge_pages"]["huge_bytes"] = 0
    context["timer"]["check_measured"] = 1.06
    warnings = advice.warnings(context)
    assert [each["fix"] for each in warnings if each["fix"]] == [
        f"echo performance | sudo tee /{CPU}/cpu2/cpufreq/scaling_governor",
        f"echo 1 | sudo tee /{CPU}/intel_pstate/no_turbo",
        f"echo off | sudo tee /{CPU}/smt/control",
        "echo madvise | sudo tee /sys/kernel/mm/transparent_hugepage/enabled",
    ]
    text = " ".join(each["text"] for each in warnings)
    assert "+6% off" in text
    assert "may change its rate" in text
    assert "virtual machine" not in text
