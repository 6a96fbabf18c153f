"""The lattice attack gives a real collision, and reports one only if msetbench confirms it."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from models import adhash
from support.multisets import KEY
from support.native import BUILD, ROOT

pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(not shutil.which("fplll"), reason="needs fplll-tools"),
]


def attack(out, *options, msetbench=(sys.executable, "-m", "msetbench")):
    script = ROOT / "scripts" / "adhash_collision.py"
    paths = {"PYTHONPATH": f"{ROOT}/harness:{ROOT}/report", "MSETBENCH_NATIVE_DIR": str(BUILD)}
    return subprocess.run(
        [sys.executable, script, out, "--msetbench", shlex.join(msetbench), *options],
        env=os.environ | paths,
        capture_output=True,
        text=True,
    )


def read(path):
    rows = map(str.split, path.read_text().splitlines())
    return [(int(count), bytes.fromhex(element)) for count, element in rows]


@pytest.mark.parametrize("bits", [1664, pytest.param(4096, marks=pytest.mark.slow)])
def test_it_finds_a_collision(tmp_path, bits):
    done = attack(tmp_path, "--bits", str(bits))
    assert done.returncode == 0, done.stderr
    left, right = read(tmp_path / "left.counts"), read(tmp_path / "right.counts")
    assert all(0 < count < 2**63 for count, _ in left + right)
    assert {element for _, element in left}.isdisjoint(element for _, element in right)
    assert adhash.digest(bits, left) == adhash.digest(bits, right)
    assert done.stdout.split()[-1] == adhash.digest(bits, left).hex()
    assert adhash.digest(bits, left, KEY) != adhash.digest(bits, right, KEY)


def test_it_does_not_take_its_own_word(tmp_path):
    """This stand-in for msetbench gives each file its name as its digest."""
    done = attack(tmp_path, msetbench=(sys.executable, "-c", "import sys; print(sys.argv[-1])"))
    assert done.returncode == 1
    assert "different digests" in done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--elements", "10"], "raise --elements"),
        (["--elements", "1"], "at least 2 elements"),
        (["--bits", "1600"], "adhash-1600"),
    ],
)
def test_it_says_why_it_fails(tmp_path, options, message):
    done = attack(tmp_path, *options)
    assert done.returncode != 0
    assert message in done.stderr
    assert not list(tmp_path.iterdir())
