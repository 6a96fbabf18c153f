"""The runner's own checks, without the front, so that they can run under an emulator."""

import json
import os
import subprocess

import pytest

from support.native import BUILD, ROOT, RUNNER, plugin_path, schemes

pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(
        not {"MSETBENCH_EMULATOR", "MSETBENCH_NATIVE_DIR"} & os.environ.keys(),
        reason="`verify` covers the ordinary build",
    ),
]


def chosen():
    """Each family's smallest scheme, those that quick measures, and all that only Arm can run."""
    quick = (ROOT / "configs" / "quick.toml").read_text()
    for path in sorted((BUILD / "plugins").glob("*.so")):
        smallest = {}
        for name, scheme in sorted(schemes(path.stem).items(), key=lambda s: s[1]["digest_bytes"]):
            # A peer is checked against the plugin that has its scheme's answers, in test_peers.py.
            if not scheme["has_answers"] or all(each["unavailable"] for each in scheme["impls"]):
                continue
            arm = any(
                each["name"] == "neon" and not each["unavailable"] for each in scheme["impls"]
            )
            if smallest.setdefault(scheme["family"], name) == name or f'"{name}"' in quick or arm:
                yield path.stem, name


@pytest.mark.parametrize(("plugin", "scheme"), list(chosen()))
def test_known_answers_laws_and_agreement(plugin, scheme):
    agreed = {}
    for impl in schemes(plugin)[scheme]["impls"]:
        if not impl["unavailable"]:
            command = [*RUNNER, "check", plugin_path(plugin), scheme, impl["name"]]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            assert done.returncode == 0, f"{impl['name']}: {done.stderr}"
            for subject, result in json.loads(done.stdout.splitlines()[-1])["transcript"].items():
                assert agreed.setdefault(subject, result) == result, (impl["name"], subject)
    assert agreed


def test_the_timer_gives_a_figure():
    case = {
        "id": "a",
        "plugin": plugin_path("yardsticks"),
        "scheme": "sha256",
        "impl": "openssl",
        "operation": "hash",
        "shortest": 32,
        "longest": 32,
        "batch_size": 1,
        "set_size": 0,
        "threads": 1,
        "duplicates": 0,
        "params": [],
        "prove": True,
        "precision": 0.1,
        "least_samples": 8,
        "budget_seconds": 0.2,
        "whole_budget_seconds": 0.2,
    }
    cpus = sorted(os.sched_getaffinity(0))
    job = {"round": 0, "cpus": cpus, "fence": "lfence", "huge_pages": "off", "cases": [case]}
    done = subprocess.run(
        [*RUNNER, "measure"], input=json.dumps(job), capture_output=True, text=True, check=True
    )
    result = json.loads(done.stdout.split()[-1])
    assert 0 < result["low_ns"] < result["ns"] < result["high_ns"]
