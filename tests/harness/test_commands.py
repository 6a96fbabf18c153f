"""list, verify and doctor, and the rule that the harness knows no scheme."""

import json
import platform
import re

import pytest

from support.cli import msetbench
from support.native import ROOT


@pytest.fixture(scope="module")
def listed():
    return {each["id"]: each for each in json.loads(msetbench("list", "--json").stdout)}


def test_list_gives_the_contracts_fields(listed):
    for each in listed.values():
        assert each["kind"] in ("multiset-hash", "accumulator", "function", "encoding")
        assert each["security_bits"] >= 0
        assert each["capabilities"]
        assert each["impls"]
        assert each["summary"]
        assert each["source"]
    assert listed["blake2s"]["impls"] == ["libb2"]
    assert listed["ecmh-gls254"]["impls"][-1] == "portable"
    assert {"remove", "merge", "keyed"} <= set(listed["ecmh-gls254"]["capabilities"])
    assert "broken" in listed["ecc-secp256r1-sha256"]["flags"]
    assert "not-collision-free" in listed["rsa-2048-sha256"]["flags"]


def test_the_harness_and_the_report_name_no_scheme(listed):
    names = re.compile("|".join(rf"\b{re.escape(name)}\b" for name in listed))
    for folder in ("harness", "report"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".cpp", ".hpp", ".h", ".html"):
                assert not names.search(path.read_text()), path


def test_every_implementation_passes_verify(listed):
    passed = sum(len(each["impls"]) for each in listed.values())
    assert msetbench("verify").stdout.splitlines()[-1].startswith(f"{passed} passed, 0 failed")


def test_doctor_checks_the_calibration_with_another_chain():
    # How close it comes depends on the machine's load, so only its honesty is asserted.
    done = msetbench("doctor", "--json", status=None)
    timer = json.loads(done.stdout)["timer"]
    assert timer["check_chain"] != timer["calibration_chain"]
    off = abs(timer["check_measured"] / timer["check_expected"] - 1) > 0.05
    assert done.returncode == off
    assert ("distrust the cycles" in done.stdout) == off
    text = msetbench("doctor", status=None).stdout
    assert "Known latency" in text
    assert platform.machine() in text
