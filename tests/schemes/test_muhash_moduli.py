"""The moduli of the model, to which the known answers tie the plugin's, are as documented."""

import itertools
import subprocess
import sys

import gmpy2
import pytest

from models import muhash
from support.native import ROOT, schemes

SLOW = pytest.mark.slow


def search(*arguments):
    script = ROOT / "scripts" / "find_muhash_modulus.py"
    return subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True)


def is_safe_prime(p):
    return gmpy2.is_prime(p // 2, 1) and gmpy2.is_prime(p, 1)


@pytest.mark.parametrize(
    "bits", [pytest.param(bits, marks=[SLOW] * (bits > 9216)) for bits in muhash.SIZES]
)
def test_the_modulus_is_prime_and_safe_unless_marked(bits):
    p = muhash.modulus(bits)
    assert p >> (bits - 64) == 2**64 - 1
    assert gmpy2.is_prime(p, 1)
    timing_only = "timing-only" in schemes("muhash")[f"muhash-{bits}"]["flags"]
    assert gmpy2.is_prime(p // 2, 1) != timing_only


@pytest.mark.parametrize("bits", [128, 192, 256, 320])
def test_the_sieve_skips_nothing(bits):
    for options, wanted in (([], is_safe_prime), (["--any-prime"], gmpy2.is_prime)):
        start = muhash.search_start(bits)
        first = next(offset for offset in itertools.count() if wanted(start + offset))
        assert search(str(bits), *options).stdout == f"{first}\n"


@SLOW
@pytest.mark.parametrize("bits", [1280, 1856])
def test_the_search_finds_the_modulus(bits):
    assert int(search(str(bits)).stdout) == muhash.SEARCHED[bits]


def test_the_search_refuses_other_sizes():
    assert "a multiple of 64" in search("1000").stderr
